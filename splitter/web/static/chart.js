// Throughput as stacked bars, one a minute.

import { clock, element, number, span } from "./view.js";

const STATUSES = ["succeeded", "failed", "cancelled"];

const total = (minute) => STATUSES.reduce((jobs, status) => jobs + minute[status], 0);
const label = (minute) => clock(minute.start).slice(0, 5);

export function chart(minutes) {
  const peak = Math.max(...minutes.map(total));
  const key = STATUSES.map((status) => span(`key ${status}`, status));
  const times = [0, minutes.length / 2, -1].map((at) => span("", label(minutes.at(at))));
  return [
    element("div", { className: "legend" }, span("", `peak ${number(peak)}`), span("", ...key)),
    element("div", { className: "bars" }, ...minutes.map((minute) => bar(minute, peak))),
    element("div", { className: "legend" }, ...times),
  ];
}

function bar(minute, peak) {
  const pieces = STATUSES.filter((status) => minute[status]).map((status) => {
    const piece = span(status);
    piece.style.height = `${(100 * minute[status]) / peak}%`;
    return piece;
  });
  const counts = STATUSES.map((status) => `${number(minute[status])} ${status}`);
  return element("div", { title: `${label(minute)}: ${counts.join(", ")}` }, ...pieces);
}
