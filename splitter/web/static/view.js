// Building the page. Text enters it only as text nodes, so nothing that a user wrote is ever read as markup.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter((child) => child != null && child !== false));
  return node;
}

export const span = (className, ...children) => element("span", { className }, ...children);
export const paragraph = (className, ...children) => element("p", { className }, ...children);
export const badge = (status) => span(`badge ${status}`, status);
export const json = (value) => element("code", {}, JSON.stringify(value));

// Leaves alone what has not changed, and gives the keyboard's focus back to a link that has.
export function fill(parent, ...children) {
  const [old, focused] = [[...parent.childNodes], document.activeElement];
  if (old.length !== children.length) parent.replaceChildren(...children);
  else children.forEach((child, index) => old[index].isEqualNode(child) || old[index].replaceWith(child));
  if (focused && !focused.isConnected) focusLink(parent, focused.href);
}

// If there is no such link, the focus stays near: on what holds `parent`.
export function focusLink(parent, href) {
  const link = [...parent.querySelectorAll("a")].find((each) => each.href === href);
  (link ?? parent.closest("[tabindex]"))?.focus({ preventScroll: true });
}

// Not by `disabled`, which would drop the focus.
export const enable = (button, isEnabled) => (button.ariaDisabled = !isEnabled);

export function onPress(button, act) {
  button.addEventListener("click", (event) => button.ariaDisabled === "true" || act(event));
}

// Each pair is [name, value]. One with no value is left out.
export function pairs(all) {
  const known = all.filter(([, value]) => value);
  return element("dl", {}, ...known.flatMap(([name, value]) => [element("dt", {}, name), element("dd", {}, value)]));
}

// A column is [title, cell of a row, class].
export function table(columns, rows, whenEmpty) {
  if (!rows.length) return paragraph("muted", whenEmpty);
  const line = (tag, content) =>
    element("tr", {}, ...columns.map((column) => element(tag, { className: column[2] ?? "" }, content(column))));
  return element(
    "table",
    {},
    element("thead", {}, line("th", ([title]) => title)),
    element("tbody", {}, ...rows.map((row) => line("td", ([, cell]) => cell(row) ?? span("muted", "–")))),
  );
}

export function meter(used, all) {
  return span("meter", element("progress", { value: used, max: all || 1 }), `${number(used)} / ${number(all)}`);
}

export const number = (value) => value.toLocaleString("en");
export const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
export const sum = (rows, field) => rows.reduce((total, row) => total + row[field], 0);
export const secondsBetween = (start, end) => (start && end ? (new Date(end) - new Date(start)) / 1000 : null);

// Swedish writes dates and times as ISO 8601 does.
export const dateTime = (time) => time && new Date(time).toLocaleString("sv");
export const clock = (time) => new Date(time).toLocaleTimeString("sv");

export function duration(seconds) {
  if (seconds === null) return null;
  const whole = (unit) => Math.floor(seconds / unit);
  if (seconds < 10) return `${Math.max(seconds, 0).toFixed(1)} s`;
  if (seconds < 60) return `${whole(1)} s`;
  if (seconds < 3600) return `${whole(60)} min ${whole(1) % 60} s`;
  return seconds < 86400 ? `${whole(3600)} h ${whole(60) % 60} min` : `${whole(86400)} d ${whole(3600) % 24} h`;
}
