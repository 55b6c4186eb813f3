// Signing in and out.

import { forgetToken, hasToken, keepToken } from "./api.js";
import { closeJob, followAddress } from "./job.js";
import { jobs } from "./jobs.js";
import { overview } from "./overview.js";
import { byId } from "./view.js";

function showSignedIn(signedIn) {
  byId("sign-in").hidden = signedIn;
  byId("sign-out").hidden = document.querySelector("main").hidden = !signedIn;
  for (const feed of [overview, jobs]) signedIn ? feed.refresh() : feed.stop();
  signedIn ? followAddress() : byId("token").focus();
}

byId("sign-in").addEventListener("submit", (event) => {
  event.preventDefault();
  keepToken(byId("token").value);
  byId("token").value = byId("refusal").textContent = "";
  showSignedIn(true);
});

byId("sign-out").addEventListener("click", () => {
  forgetToken();
  location.reload(); // which leaves nothing on the page
});

addEventListener("token-refused", () => {
  forgetToken();
  closeJob();
  showSignedIn(false);
  byId("refusal").textContent = "That is not the admin token.";
});

addEventListener("hashchange", () => hasToken() && followAddress());
addEventListener("job-changed", () => [overview, jobs].forEach((feed) => feed.refresh()));

showSignedIn(hasToken());
