// A job's result: its output, its warnings, and its chunks a page at a time, each under its parent.

import { outcomeOf } from "./api.js";
import { Parts } from "./parts.js";
import { byId, count, element, enable, fill, json, number, onPress, paragraph, span } from "./view.js";

const PAGE = 20;

export function showResult(address) {
  const section = element("section");
  const parts = new Parts(address);

  async function load() {
    const { value, error } = await outcomeOf(describe(parts));
    const again = element("button", { onclick: load }, "Load the result");
    fill(section, ...(value ?? [paragraph("notice", error.message), again]));
  }

  load();
  return section;
}

async function describe(parts) {
  const { output, warnings, document, chunk_count } = await parts.get(1);
  const nodes = output === undefined ? [] : [element("h3", {}, "Output"), paragraph("output", json(output))];
  if (!document) return nodes;
  const hasParents = chunk_count && (await parts.item("chunks", 0)).parent !== null;
  const parents = hasParents && (await parts.item("parents", Number.MAX_SAFE_INTEGER)).index + 1;
  const counts = count(chunk_count, "chunk") + (parents ? ` in ${count(parents, "parent")}` : "");
  return [
    ...nodes,
    element("h3", {}, `${counts}, by the rule ${document.rule}, from ${document.format}`),
    ...warnings.map(({ code, message }) => paragraph("notice warning", `${code}: ${message}`)),
    ...(chunk_count ? [await browser(parts, chunk_count)] : []),
  ];
}

async function browser(parts, total) {
  const view = byId("chunk-browser").content.firstElementChild.cloneNode(true);
  const [pager, fault, list] = view.children;
  const { earlier, later, last, index } = pager.elements;
  let first = 0;

  async function turnTo(wanted) {
    const start = (first = Math.max(Math.min(wanted, total - 1), 0));
    const end = Math.min(start + PAGE, total);
    const { value, error } = await outcomeOf(cards(parts, start, end));
    if (start !== first) return;
    fault.textContent = error?.message ?? "";
    fill(list, ...(value ?? []));
    pager.querySelector("output").value = `#${start} to #${end - 1} of ${number(total)}`;
    enable(earlier, start > 0);
    for (const button of [later, last]) enable(button, end < total);
    if (view.isConnected) view.scrollIntoView();
  }

  onPress(earlier, () => turnTo(first - PAGE));
  onPress(later, () => turnTo(first + PAGE));
  onPress(last, () => turnTo(total - PAGE));
  pager.addEventListener("submit", (event) => {
    event.preventDefault();
    turnTo(index.valueAsNumber);
  });
  pager.hidden = total <= PAGE;
  await turnTo(0);
  return view;
}

async function cards(parts, start, end) {
  const nodes = [];
  let parent = null;
  for (let index = start; index < end; index++) {
    const chunk = await parts.item("chunks", index);
    if (chunk.parent !== parent) nodes.push(parentCard(await parts.item("parents", chunk.parent)));
    parent = chunk.parent;
    const className = parent === null ? "" : "child";
    nodes.push(element("article", { className }, paragraph("facts", `#${index} · ${facts(chunk)}`), ...body(chunk)));
  }
  return nodes;
}

function parentCard(parent) {
  return element("details", {}, element("summary", {}, `Parent ${parent.index} · ${facts(parent)}`), ...body(parent));
}

function facts({ size, start, end, pages, headings }) {
  const page = pages && `page ${[...new Set(pages)].join(" to ")}`;
  const all = [`size ${number(size)}`, `${number(start)} to ${number(end)}`, page, headings.join(" › ")];
  return all.filter(Boolean).join(" · ");
}

function body({ context, text }) {
  return [context && paragraph("context", span("label", "Context"), context.trimEnd()), paragraph("text", text)];
}
