// One job: why it is where it is, its history, and what can be done to it. The page's address names it.

import { call, faultOf, Feed } from "./api.js";
import { showChunks } from "./chunks.js";
import { badge, byId, dateTime, element, fill, number, paragraph, span } from "./view.js";

const RETRYABLE = ["failed", "cancelled", "retry_wait"];
const DUE = { running: "Lease ends", suspended: "Answer due", retry_wait: "Next try" };

const dialog = document.querySelector("dialog");
const feed = new Feed(() => call("job", address), show, byId("job-fault"));
let address = null;
let hasChunks = false;

export function followAddress() {
  const query = new URLSearchParams(location.hash.slice(1));
  if (!query.has("job_id")) return closeJob();
  address = { business: query.get("business") ?? "", job_id: query.get("job_id") };
  hasChunks = false;
  byId("job-title").textContent = address.job_id;
  byId("retry").hidden = byId("cancel").hidden = true;
  for (const id of ["job", "chunks", "action-fault", "job-fault"]) byId(id).replaceChildren();
  if (!dialog.open) dialog.showModal();
  feed.refresh();
}

export function closeJob() {
  feed.stop();
  dialog.close();
}

function show(job) {
  byId("retry").hidden = !job.request || !RETRYABLE.includes(job.status);
  byId("cancel").hidden = job.finished_at !== null;
  const known = facts(job).filter(([, value]) => value);
  const pairs = known.flatMap(([name, value]) => [element("dt", {}, name), element("dd", {}, value)]);
  fill(
    byId("job"),
    paragraph(`diagnosis ${job.status}`, job.diagnosis),
    element("dl", {}, ...pairs),
    element("h2", {}, "History"),
    element("ol", { className: "history" }, ...events(job).map(historyItem)),
  );
  if (job.status === "succeeded" && !hasChunks) {
    hasChunks = true;
    fill(byId("chunks"), showChunks(address));
  }
}

function facts({ request, standing, ...job }) {
  const known = [["Status", badge(job.status)], ["Business", job.business]];
  if (!request) return known;
  return [
    ...known,
    ["Ahead of it", standing && describeLine(standing)],
    ["Task type", `${job.task_type}, at priority ${job.priority}`],
    ["Rule", request.rule],
    ["Source", request.source],
    ["Attempts", `${job.attempts} in revision ${job.revision}`],
    [DUE[job.status], dateTime(job.due_at)],
    ["Result parts", (job.parts || job.unsent_parts) && `${job.parts}, with ${job.unsent_parts} unsent`],
    ["Trace", request.traceparent],
    ["Metadata", Object.keys(request.metadata).length && JSON.stringify(request.metadata)],
  ];
}

function describeLine({ ahead, higher_priority, same_business, other_businesses }) {
  return (
    `${number(ahead)}: ${number(higher_priority)} of higher priority, ${number(same_business)} of its business, ` +
    `about ${number(other_businesses)} of other businesses`
  );
}

// Each is [time, kind, what happened, detail].
function events(job) {
  const started = (run) => [run.started_at, "running", `Attempt ${run.attempt} started on ${run.instance}`];
  const failed = (run) => [run.failed_at, "failed", `Attempt ${run.attempt} failed`, `${run.code}: ${run.message}`];
  const all = job.failures.flatMap((failure) => [started(failure), failed(failure)]);
  if (job.request) all.push([job.queued_at, "wait", job.revision > 1 ? `Revision ${job.revision} queued` : "Accepted"]);
  if (job.started_at && job.started_at !== job.failures.at(-1)?.started_at) {
    all.push(started({ ...job, attempt: job.attempts }));
  }
  if (job.finished_at) all.push([job.finished_at, job.status, `Ended as ${job.status}`]);
  return all.sort(([first], [second]) => new Date(first) - new Date(second));
}

function historyItem([time, kind, what, detail]) {
  const text = element("div", {}, span(`key ${kind}`, what), detail && paragraph("muted", detail));
  return element("li", {}, span("muted", dateTime(time)), text);
}

async function act(action) {
  byId(action).disabled = true;
  byId("action-fault").textContent = await faultOf(call(`job/${action}`, address, "POST"));
  if (dialog.open) await feed.refresh();
  byId(action).disabled = false;
  dispatchEvent(new Event("job-changed"));
}

// Not by setting the hash, which would scroll the page to its top.
function leave() {
  history.pushState(null, "", location.pathname);
  closeJob();
}

byId("retry").addEventListener("click", () => act("retry"));
byId("cancel").addEventListener("click", () => confirm(`Cancel ${address.job_id}?`) && act("cancel"));
byId("close").addEventListener("click", leave);
dialog.addEventListener("cancel", leave);
