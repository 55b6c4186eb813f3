// Calls to the service. The token stays in this tab, and travels only in a header.

const KEY = "splitter-token";
const TIMEOUT_MS = 30_000;

export const hasToken = () => sessionStorage.getItem(KEY) !== null;
export const forgetToken = () => sessionStorage.removeItem(KEY);

// Keeps the token only once the service has accepted it.
export async function signIn(token) {
  await send(token, "token", {}, "GET");
  sessionStorage.setItem(KEY, token);
}

export const call = (path, query = {}, method = "GET") => send(sessionStorage.getItem(KEY), path, query, method);

async function send(token, path, query, method) {
  const bytes = String.fromCharCode(...new TextEncoder().encode(token)); // a header holds one to a character
  const response = await fetch(`api/${path}?${new URLSearchParams(query)}`, {
    method,
    headers: { Authorization: `Bearer ${bytes}` },
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch(() => {
    throw new Error("The service does not answer.");
  });
  if (response.ok) return JSON.parse(await response.text(), keepDigits);
  const { error = `the service answered with status ${response.status}` } = await response.json().catch(() => ({}));
  const message = response.status === 401 ? "That is not the admin token." : sentence(error);
  if (response.status === 401) dispatchEvent(new CustomEvent("token-refused", { detail: message }));
  throw Object.assign(new Error(message), { status: response.status });
}

// JavaScript's numbers would round a long id in a user's metadata.
const keepDigits = (_, value, { source } = {}) =>
  typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER && source ? JSON.rawJSON(source) : value;

// A message that opens with a name keeps its case.
const sentence = (text) => `${text.replace(/^(the|this|there) /, (word) => `T${word.slice(1)}`)}.`;

// Gives { value } or { error }.
export const outcomeOf = (work) => work.then((value) => ({ value }), (error) => ({ error }));
