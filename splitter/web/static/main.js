// Signing in and out, and following the page's address.

import { forgetToken, hasToken, outcomeOf, signIn } from "./api.js";
import { closeJob, followJob } from "./job.js";
import { followList, jobs } from "./jobs.js";
import { overview } from "./overview.js";
import { byId } from "./view.js";

function followAddress() {
  followList();
  followJob();
}

function showSignedIn(signedIn) {
  byId("sign-in").hidden = signedIn;
  byId("sign-out").hidden = byId("measured").hidden = document.querySelector("main").hidden = !signedIn;
  if (signedIn) {
    overview.refresh();
    followAddress();
  } else {
    for (const feed of [overview, jobs]) feed.stop();
    closeJob();
    byId("token").focus();
  }
}

byId("sign-in").addEventListener("submit", async (event) => {
  event.preventDefault();
  byId("refusal").textContent = "";
  const { error } = await outcomeOf(signIn(byId("token").value.trim()));
  byId("refusal").textContent = error?.message ?? "";
  if (error) return byId("token").select();
  byId("token").value = "";
  showSignedIn(true);
});

byId("sign-out").addEventListener("click", () => {
  forgetToken();
  location.reload(); // which leaves nothing on the page
});

addEventListener("token-refused", ({ detail }) => {
  forgetToken();
  showSignedIn(false);
  byId("refusal").textContent = detail;
});

addEventListener("popstate", () => hasToken() && followAddress());
addEventListener("job-changed", () => hasToken() && [overview, jobs].forEach((feed) => feed.refresh()));

showSignedIn(hasToken());
