// What the panel says of a job: why it is where it is, its facts, its steps or its files, and its history.

import { jobLink, listLink } from "./address.js";
import { badge, count, dateTime, element, json, number, pairs, paragraph, span, table } from "./view.js";

const DUE = { running: "Lease ends", suspended: "Answer due", retry_wait: "Next try" };
const TONES = {
  started: "running",
  advanced: "succeeded",
  answered: "suspended",
  attempt_failed: "failed",
  snoozed: "retry_wait",
  scheduled: "retry_wait",
};
const FAILURES_SHOWN = 10;

const part = (title, ...children) => element("section", {}, element("h3", {}, title), ...children);

export function describe(job) {
  if (!job) return [paragraph("diagnosis wait", "There is no such job: it was never stored, or has been erased.")];
  return [
    paragraph(`diagnosis ${job.status}`, job.diagnosis),
    job.files && part("Files", ...files(job)),
    pairs([["Status", badge(job.status)], ["Business", job.business], ...(job.request ? facts(job) : [])]),
    job.timeline.length && part("History", history(job.timeline)),
  ].filter(Boolean);
}

function facts({ request, standing, ...job }) {
  const hasSteps = request.steps.length > 1;
  const jsonIfAny = (value) => Object.keys(value).length && json(value);
  return [
    ["In the batch", job.batch && jobLink({ business: job.business, job_id: job.batch })],
    hasSteps && !request.is_batch ? ["Steps", steps(request.steps, job)] : ["Task type", request.steps.join(", then ")],
    ["Priority", String(job.priority)],
    ["Ahead of it", standing?.ahead && standing.business_slots !== 0 && describeLine(standing)],
    ["Run at", dateTime(job.run_at)],
    ["Source", request.source],
    ["Rule", request.rule],
    ["Options", jsonIfAny(request.options)],
    ["Attempts", `${job.attempts} in revision ${job.revision}`],
    [DUE[job.status], job.attempts && dateTime(job.due_at)],
    ["Result parts", (job.parts || job.unsent_parts) && `${job.parts}, with ${job.unsent_parts} unsent`],
    ["Trace", request.traceparent],
    ["Metadata", jsonIfAny(request.metadata)],
  ];
}

function describeLine({ ahead, higher_priority, same_business, other_businesses }) {
  return (
    `${number(ahead)}: ${number(higher_priority)} of higher priority, ${number(same_business)} of its business, ` +
    `about ${number(other_businesses)} of other businesses`
  );
}

function steps(taskTypes, { step, status }) {
  const state = (index) => (index > step ? span("muted", "not begun") : badge(index < step ? "succeeded" : status));
  const items = taskTypes.map((taskType, index) => element("li", {}, `${taskType} `, state(index)));
  return element("ol", { className: "steps" }, ...items);
}

function files({ business, job_id, files: { total, live, failures, ...ended } }) {
  const statuses = ["succeeded", "failed", "cancelled"].filter((status) => ended[status]);
  const jobsLink = (label, status = "") => listLink({ business, batch: job_id, status }, label);
  const shares = statuses.map((status) => {
    const share = span(status);
    share.style.width = `${(100 * ended[status]) / total}%`;
    return share;
  });
  const counts = statuses.map((status) =>
    span(`key ${status}`, jobsLink(`${number(ended[status])} ${status}`, status)),
  );
  const columns = [
    ["Failed", (failure) => jobLink({ business, job_id: failure.job_id }), "name"],
    ["Why", ({ code, message }) => `${code}: ${message}`, "name"],
  ];
  const unlisted = ended.failed - Math.min(failures.length, FAILURES_SHOWN);
  return [
    element("div", { className: "shares" }, ...shares),
    paragraph("counts", jobsLink(count(total, "job")), ...counts, live > 0 && span("muted", `${number(live)} to go`)),
    failures.length > 0 && table(columns, failures.slice(0, FAILURES_SHOWN)),
    unlisted > 0 && paragraph("", jobsLink(`and ${number(unlisted)} more`, "failed")),
  ];
}

function history(timeline) {
  const items = timeline.map(({ at, event, summary, message }) => {
    const title = span(`key ${TONES[event] ?? event}`, summary);
    const what = element("div", {}, title, message && paragraph("muted", message));
    return element("li", {}, span("muted", dateTime(at)), what);
  });
  return element("ol", { className: "history" }, ...items);
}
