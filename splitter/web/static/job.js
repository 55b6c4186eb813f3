// The panel of the job that the page's address names, and what can be done to that job.

import { goToList, jobLink, openJob } from "./address.js";
import { call, outcomeOf } from "./api.js";
import { describe } from "./description.js";
import { Feed } from "./feed.js";
import { showResult } from "./result.js";
import { byId, enable, fill, focusLink, onPress } from "./view.js";

const ACTIONS = {
  retry: { suits: (job) => job.request && ["failed", "cancelled", "retry_wait"].includes(job.status) },
  cancel: { suits: (job) => job.finished_at === null, question: (id) => `Cancel ${id}?` },
  forget: {
    suits: () => true,
    question: (id, { request }) =>
      `Erase ${id}${request?.is_batch ? " and all its jobs" : ""}, with source and results? This cannot be undone.`,
  },
};

const dialog = document.querySelector("dialog");
const feed = new Feed(() => call("job", address).catch(goneOrFault), show, byId("job-view"), byId("job-fault"));
let address = null;
let shown = null; // the job as it was last seen
let refusedIn = null; // the state that made the service refuse a button

const stateOf = (job) => job && `${job.id} ${job.revision} ${job.status}`;

function goneOrFault(error) {
  if (error.status !== 404) throw error;
  return null;
}

export function followJob() {
  const named = openJob();
  if (!named) return closeJob();
  [address, shown] = [named, null];
  byId("job-title").textContent = address.job_id;
  for (const id of ["job", "result", "action-fault"]) fill(byId(id));
  for (const name in ACTIONS) byId(name).hidden = true;
  if (!dialog.open) dialog.showModal();
  feed.restart();
}

export function closeJob() {
  feed.stop();
  dialog.close();
  // The link that opened the panel may have been redrawn since.
  if (address) focusLink(byId("jobs"), jobLink(address).href);
  address = null;
}

function show(job) {
  if (stateOf(job) !== refusedIn || !job) fill(byId("action-fault"));
  if (job?.status !== "succeeded") fill(byId("result"));
  else if (stateOf(job) !== stateOf(shown)) fill(byId("result"), showResult(address));
  shown = job;
  fill(byId("job"), ...describe(job));
  for (const [name, { suits }] of Object.entries(ACTIONS)) {
    const isHidden = !job || !suits(job);
    if (isHidden && document.activeElement === byId(name)) byId("job-body").focus();
    byId(name).hidden = isHidden;
  }
  byId("retry").textContent = job?.status === "retry_wait" ? "Run now" : "Retry";
}

async function act(name, event) {
  // By the second click of a double one the job may have failed again, or another button have taken this one's place.
  if (event.detail > 1) return;
  const [target, { question }] = [address, ACTIONS[name]];
  if (question && !confirm(question(target.job_id, shown))) return;
  byId("job-body").focus(); // so that a key which is held down does not press it again
  enable(byId(name), false);
  const { error } = await outcomeOf(call(`job/${name}`, target, "POST"));
  enable(byId(name), true);
  dispatchEvent(new Event("job-changed"));
  if (target === address) await feed.refresh();
  if (target !== address) return;
  // A refusal stands until the job moves on, and any other fault until the service answers again.
  refusedIn = error?.status === 409 ? stateOf(shown) : null;
  byId("action-fault").textContent = error ? `That was not done. ${error.message}` : "";
}

const leave = () => goToList(location.search);

for (const name in ACTIONS) onPress(byId(name), (event) => act(name, event));
byId("close").addEventListener("click", leave);
dialog.addEventListener("cancel", leave);
