// The state of the whole deployment.

import { call, Feed } from "./api.js";
import { chart } from "./chart.js";
import {
  byId, clock, count, duration, element, fill, meter, number, paragraph, secondsBetween, span, sum, table,
} from "./view.js";

const figure = (value) => (value ? number(value) : span("muted", "0"));

const BACKLOG = [
  ["Waiting", (row) => figure(row.wait), "number"],
  ["Oldest", (row) => duration(row.oldest_wait_s), "number"],
  ["Retrying", (row) => figure(row.retry_wait), "number"],
  ["Suspended", (row) => figure(row.suspended), "number"],
];
const BUSINESS = ["Business", (row) => row.business];
const TASK_TYPE = ["Task type", (row) => row.task_type];
const TASK_TYPES = [TASK_TYPE, ["Slots in use", (row) => meter(row.running, row.slots)], ...BACKLOG];
const BUSINESSES = [BUSINESS, TASK_TYPE, ["Running", (row) => figure(row.running), "number"], ...BACKLOG];
const HELD = [
  BUSINESS,
  ["Parts", (row) => number(row.parts), "number"],
  ["Held for", (row) => duration(row.oldest_s), "number"],
];

export const overview = new Feed(() => call("overview"), show, byId("overview-fault"));

function show(state) {
  byId("measured").textContent = `As of ${clock(state.measured_at)}`;
  fill(byId("warnings"), ...warnings(state).map((text) => paragraph("notice warning", text)));
  fill(byId("tiles"), ...tiles(state));
  fill(byId("throughput"), ...chart(state.throughput));
  fill(byId("task-types"), table(TASK_TYPES, state.task_types, "No instance has reported yet."));
  fill(byId("businesses"), table(BUSINESSES, state.businesses, "No job is live."));
  fill(byId("instances"), table(instanceColumns(state.measured_at), state.instances, "None has reported yet."));
  fill(byId("held"), table(HELD, state.held, "None: every result has reached a queue."));
}

function warnings({ task_types, held }) {
  const texts = task_types
    .filter((type) => type.wait && !type.slots)
    .map((type) => `No live instance has slots for ${type.task_type}, which has ${count(type.wait, "waiting job")}.`);
  if (held.length) {
    const others = held.length > 1 ? " and others" : "";
    texts.push(`Results for ${held[0].business}${others} are held until a queue takes them.`);
  }
  return texts;
}

function tiles({ task_types: types, throughput, instances, held }) {
  const oldest = Math.max(...types.map((type) => type.oldest_wait_s ?? 0));
  const heldFor = Math.max(...held.map((row) => row.oldest_s));
  const [retrying, suspended] = [sum(types, "retry_wait"), sum(types, "suspended")];
  const parts = sum(held, "parts");
  return [
    ["Waiting", number(sum(types, "wait")), oldest ? `the oldest for ${duration(oldest)}` : "no backlog"],
    ["Slots in use", `${sum(types, "running")} / ${sum(types, "slots")}`, `on ${count(instances.length, "instance")}`],
    ["Retrying or suspended", number(retrying + suspended), `${number(suspended)} at the converter`],
    ["Succeeded in the last hour", number(sum(throughput, "succeeded")), `${number(sum(throughput, "failed"))} failed`],
    ["Held parts", number(parts), parts ? `the oldest for ${duration(heldFor)}` : "all taken"],
  ].map(([title, value, note]) =>
    element("div", { className: "card" }, span("muted", title), element("strong", {}, value), span("muted", note)),
  );
}

function instanceColumns(now) {
  const slots = ({ capacity, running }) =>
    Object.entries(capacity).map(([type, all]) => `${type} ${running[type] ?? 0} / ${all}`);
  return [
    ["Instance", (row) => row.name],
    ["Version", (row) => row.version],
    ["Slots in use", (row) => slots(row).join(", ")],
    ["Up for", (row) => duration(secondsBetween(row.started_at, now)), "number"],
  ];
}
