// The list of jobs, filtered and paged as the page's address says.

import { goToList, jobLink } from "./address.js";
import { call } from "./api.js";
import { Feed } from "./feed.js";
import { badge, byId, dateTime, duration, enable, fill, number, onPress, secondsBetween, span, table } from "./view.js";

const PAGE = 25;
const WAY_BACK = 20; // pages that the address remembers. From the last of them, Newer goes to the first

const COLUMNS = [
  ["Job", (job) => jobLink(job), "name"],
  ["Business", (job) => job.business, "name"],
  ["Status", (job) => badge(job.status)],
  ["Error", (job) => job.error_code, "wide-only"],
  ["Task type", (job) => job.task_type, "name wide-only"],
  ["Priority", (job) => job.task_type && number(job.priority), "number wide-only"],
  ["Attempts", (job) => job.task_type && number(job.attempts), "number wide-only"],
  ["Queued", queued, "number wide-only"],
  ["Took", took, "number wide-only"],
];

// A job that its run_at put off is queued for that time.
function queued({ status, attempts, queued_at, finished_at }) {
  const isAhead = (status === "retry_wait" && !attempts) || secondsBetween(queued_at, finished_at) < 0;
  return span("", isAhead && span("muted", "for "), dateTime(queued_at));
}

function took({ started_at, queued_at, finished_at }) {
  return started_at && duration(secondsBetween(queued_at, finished_at));
}

const form = byId("filter");
const fields = [...form.elements].filter((field) => field.name);
let search = null; // the query of the address that the list follows
let next = null;

const query = () => new URLSearchParams(search);
const filter = () => fields.map(({ name }) => [name, query().get(name) ?? ""]);
const cursors = () => query().getAll("before"); // where each page up to this one begins

const load = () => call("jobs", [...filter(), ["before", cursors().at(-1) ?? ""], ["limit", PAGE]]);
export const jobs = new Feed(load, show, byId("jobs"), byId("jobs-fault"));

export function followList() {
  if (search === location.search) return jobs.refresh();
  search = location.search;
  for (const [name, value] of filter()) form.elements[name].value = value;
  byId("jobs").style.minHeight = `${byId("jobs").offsetHeight}px`; // so that the page does not jump meanwhile
  fill(byId("jobs"));
  enable(byId("newer"), cursors().length);
  enable(byId("older"), false);
  jobs.restart();
}

function show(page) {
  next = page.next;
  fill(byId("jobs"), table(COLUMNS, page.jobs, "No job matches."));
  byId("jobs").style.minHeight = "";
  enable(byId("older"), next !== null);
}

function turnTo(starts) {
  goToList([...filter(), ...starts.slice(-WAY_BACK).map((start) => ["before", start])]);
}

function find(event) {
  event.preventDefault();
  goToList(fields.map(({ name, value }) => [name, value.trim()]));
}

form.addEventListener("submit", find);
for (const choice of form.querySelectorAll("select")) choice.addEventListener("change", find);
onPress(byId("newer"), () => turnTo(cursors().slice(0, -1)));
onPress(byId("older"), () => turnTo([...cursors(), next]));
addEventListener("list-wanted", () => {
  form.scrollIntoView();
  byId("jobs").focus({ preventScroll: true });
});
