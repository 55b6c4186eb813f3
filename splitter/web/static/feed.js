// Keeps one part of the page current, and says so when it cannot.

import { outcomeOf } from "./api.js";
import { duration, fill, span } from "./view.js";

const REFRESH_MS = 3000;
const PATIENCE_MS = 4000; // for an answer, after which what is shown counts as stale

export class Feed {
  #turn = 0; // an answer that a later question has overtaken is dropped
  #timer;
  #ticker;
  #shownAt = null;
  #fault = "";

  // `show` writes what `load` gives into `view`. `notice` is for faults.
  constructor(load, show, view, notice) {
    Object.assign(this, { load, show, view, notice });
  }

  // For another question than before, whose old answer the caller takes off the page.
  restart() {
    this.#shownAt = null;
    this.#report("");
    return this.refresh();
  }

  // Says whether it got an answer.
  async refresh() {
    this.stop();
    const turn = this.#turn;
    this.#ticker = setInterval(() => this.#report(this.#fault), 1000);
    this.#timer = setTimeout(() => this.#report(this.#fault || "The service is slow to answer."), PATIENCE_MS);
    const { value, error } = await outcomeOf(this.load());
    if (turn !== this.#turn) return false;
    clearTimeout(this.#timer);
    this.#refreshSoon();
    if (!error) this.#shownAt = Date.now();
    this.#report(error?.message ?? "");
    if (!error) this.show(value);
    return !error;
  }

  stop() {
    this.#turn += 1;
    clearTimeout(this.#timer);
    clearInterval(this.#ticker);
  }

  #refreshSoon() {
    const due = () => {
      if (!document.hidden) return this.refresh();
      const turn = this.#turn;
      addEventListener("visibilitychange", () => turn === this.#turn && due(), { once: true });
    };
    this.#timer = setTimeout(due, REFRESH_MS);
  }

  #report(fault) {
    this.#fault = fault;
    const isStale = Boolean(fault) && this.#shownAt !== null;
    this.view.classList.toggle("stale", isStale);
    if (!fault) return fill(this.notice);
    const seconds = (Date.now() - this.#shownAt) / 1000;
    const age = span("", isStale && ` What is shown below is ${duration(seconds)} old.`);
    age.ariaHidden = true; // or a screen reader would repeat the alert every second
    fill(this.notice, span("", fault), age);
  }
}
