// The state of the whole deployment.

import { call } from "./api.js";
import { chart } from "./chart.js";
import { Feed } from "./feed.js";
import {
  byId, clock, count, duration, element, fill, meter, number, paragraph, secondsBetween, span, sum, table,
} from "./view.js";

const figure = (value) => (value ? number(value) : span("muted", "0"));

function forLater({ retry_wait, scheduled, suspended }) {
  const kinds = Object.entries({ scheduled, retrying: retry_wait - scheduled, suspended }).filter(([, jobs]) => jobs);
  return kinds.map(([kind, jobs]) => `${number(jobs)}\u00a0${kind}`).join(", ") || null;
}

const BACKLOG = [
  ["Waiting", (row) => figure(row.wait), "number"],
  ["Oldest", (row) => duration(row.oldest_wait_s), "number wide-only"],
  ["For later", forLater, "number wraps"],
];
const BUSINESS = ["Business", (row) => row.business, "name"];
const TASK_TYPE = ["Task type", (row) => row.task_type, "name"];
const TASK_TYPES = [TASK_TYPE, ["Slots in use", (row) => meter(row.running, row.slots)], ...BACKLOG];
const BUSINESSES = [
  BUSINESS,
  ["Task type", (row) => row.task_type, "name wide-only"],
  ["Running", (row) => figure(row.running), "number"],
  ...BACKLOG,
];
const HELD = [
  BUSINESS,
  ["Parts", (row) => number(row.parts), "number"],
  ["Held for", (row) => duration(row.oldest_s), "number"],
];

export const overview = new Feed(() => call("overview"), show, byId("overview"), byId("overview-fault"));

function show(state) {
  byId("measured").textContent = `As of ${clock(state.measured_at)}`;
  fill(byId("warnings"), ...warnings(state).map((text) => paragraph("notice warning", text)));
  fill(byId("tiles"), ...tiles(state));
  fill(byId("throughput"), ...chart(state.throughput));
  fill(byId("task-types"), table(TASK_TYPES, state.task_types, "No instance has reported yet."));
  fill(byId("businesses"), table(BUSINESSES, state.businesses, "No job is live."));
  fill(byId("instances"), table(instanceColumns(state.measured_at), state.instances, "None has reported yet."));
  fill(byId("held"), table(HELD, state.held, "None: every result has gone out."));
}

function warnings({ task_types, instances, paused, held, held_in_all }) {
  const cutOff = instances.filter((instance) => instance.has_broker === false).map((instance) => instance.name);
  const hasNoBroker = cutOff.length > 0 && cutOff.length === instances.length;
  const unserved = task_types.filter((type) => type.wait && !type.slots);
  return [
    hasNoBroker && "The broker (RabbitMQ) is unavailable. No job comes in, and results are kept until it is back.",
    !hasNoBroker && cutOff.length && `The broker (RabbitMQ) is unavailable to ${some(cutOff)}.`,
    ...unserved.map((type) => `No live instance has slots for ${type.task_type}, which has ${waiting(type)}.`),
    paused.length && `SPLITTER_BUSINESS_LIMITS gives no slots to ${some(paused)}, whose jobs wait.`,
    !hasNoBroker && held.length &&
      `Results for ${some([held[0].business], held_in_all.businesses)} are held until a queue takes them.`,
  ].filter(Boolean);
}

const waiting = (type) => count(type.wait, "waiting job");
const some = (names, all = names.length) => names[0] + (all > 1 ? ` and ${count(all - 1, "other")}` : "");

function tiles({ task_types: types, throughput, instances, held_in_all: held }) {
  const oldest = Math.max(...types.map((type) => type.oldest_wait_s ?? 0));
  const later = Object.fromEntries(["retry_wait", "scheduled", "suspended"].map((kind) => [kind, sum(types, kind)]));
  return [
    ["Waiting", number(sum(types, "wait")), oldest > 0 ? `the oldest for ${duration(oldest)}` : "no backlog"],
    ["Slots in use", `${sum(types, "running")} / ${sum(types, "slots")}`, `on ${count(instances.length, "instance")}`],
    ["For later", number(later.retry_wait + later.suspended), forLater(later) ?? "none"],
    ["Succeeded in the last hour", number(sum(throughput, "succeeded")), `${number(sum(throughput, "failed"))} failed`],
    ["Held parts", number(held.parts), held.parts ? `the oldest for ${duration(held.oldest_s)}` : "all taken"],
  ].map(([title, value, note]) =>
    element("div", { className: "card" }, span("muted", title), element("strong", {}, value), span("muted", note)),
  );
}

function instanceColumns(now) {
  const slots = ({ capacity, running }) =>
    Object.entries(capacity).map(([type, all]) => `${type} ${running[type] ?? 0} / ${all}`);
  return [
    ["Instance", (row) => row.name, "name"],
    ["Version", (row) => row.version, "wide-only"],
    ["Slots in use", (row) => slots(row).join(", "), "name"],
    ["Up for", (row) => duration(secondsBetween(row.started_at, now)), "number"],
  ];
}
