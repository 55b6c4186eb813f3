// Calls to the service. The token stays in this tab, and travels only in a header.

const KEY = "splitter-token";
const TIMEOUT_MS = 30_000;
const REFRESH_MS = 3000;
const REST_FACTOR = 20; // a slow answer is asked for less often

export const hasToken = () => sessionStorage.getItem(KEY) !== null;
export const keepToken = (token) => sessionStorage.setItem(KEY, token.trim());
export const forgetToken = () => sessionStorage.removeItem(KEY);

export async function call(path, query = {}, method = "GET") {
  // A header holds bytes, one to a character.
  const token = String.fromCharCode(...new TextEncoder().encode(sessionStorage.getItem(KEY)));
  const response = await fetch(`api/${path}?${new URLSearchParams(query)}`, {
    method,
    headers: { Authorization: `Bearer ${token}` },
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch(() => {
    throw new Error("The service does not answer.");
  });
  if (response.status === 401) dispatchEvent(new Event("token-refused"));
  if (response.ok) return response.json();
  const { error } = await response.json().catch(() => ({}));
  throw new Error(error ?? `The service answered with status ${response.status}.`);
}

export const faultOf = (work) => work.then(() => "", (error) => error.message);

// Keeps one part of the page current. An answer that a later question has overtaken is dropped.
export class Feed {
  #turn = 0;
  #timer;

  constructor(load, show, fault) {
    Object.assign(this, { load, show, fault });
  }

  async refresh() {
    this.stop();
    const turn = this.#turn;
    const started = performance.now();
    const outcome = await this.load().then((value) => ({ value }), (error) => ({ error }));
    if (turn !== this.#turn) return;
    this.#refreshIn(Math.min(Math.max(REFRESH_MS, REST_FACTOR * (performance.now() - started)), TIMEOUT_MS));
    this.fault.textContent = outcome.error?.message ?? "";
    if (!outcome.error) this.show(outcome.value);
  }

  stop() {
    this.#turn += 1;
    clearTimeout(this.#timer);
  }

  #refreshIn(ms) {
    this.#timer = setTimeout(() => (document.hidden ? this.#refreshIn(REFRESH_MS) : this.refresh()), ms);
  }
}
