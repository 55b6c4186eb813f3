// The list of jobs, filtered and paged.

import { call, Feed } from "./api.js";
import { badge, byId, dateTime, duration, element, fill, number, secondsBetween, table } from "./view.js";

const PAGE = 25;

const link = ({ business, job_id }) => element("a", { href: `#${new URLSearchParams({ business, job_id })}` }, job_id);

const COLUMNS = [
  ["Job", link, "long"],
  ["Business", (job) => job.business],
  ["Status", (job) => badge(job.status)],
  ["Error", (job) => job.error_code],
  ["Task type", (job) => job.task_type],
  ["Priority", (job) => job.task_type && number(job.priority), "number"],
  ["Attempts", (job) => job.task_type && number(job.attempts), "number"],
  ["Accepted", (job) => dateTime(job.queued_at), "number"],
  ["Took", (job) => job.task_type && duration(secondsBetween(job.queued_at, job.finished_at)), "number"],
];

let filter = {};
let cursors = []; // where each page after the first begins, up to the one that is shown
let next = null;

const load = () => call("jobs", { ...filter, before: cursors.at(-1) ?? "", limit: PAGE });
export const jobs = new Feed(load, show, byId("jobs-fault"));

function show(page) {
  next = page.next;
  fill(byId("jobs"), table(COLUMNS, page.jobs, "No job matches."));
  byId("newer").disabled = !cursors.length;
  byId("older").disabled = next === null;
}

function turnTo(newCursors) {
  cursors = newCursors;
  byId("newer").disabled = byId("older").disabled = true;
  jobs.refresh();
}

function find(event) {
  event.preventDefault();
  filter = Object.fromEntries([...new FormData(byId("filter"))].map(([name, value]) => [name, value.trim()]));
  turnTo([]);
}

byId("filter").addEventListener("submit", find);
byId("filter").elements.status.addEventListener("change", find);
byId("newer").addEventListener("click", () => turnTo(cursors.slice(0, -1)));
byId("older").addEventListener("click", () => turnTo([...cursors, next]));
