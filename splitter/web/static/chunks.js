// A result's chunks, fetched a part at a time and shown a few at a time, so that a large one opens quickly.

import { call, faultOf } from "./api.js";
import { count, element, number, paragraph, span } from "./view.js";

const STEP = 20;

export function showChunks(address) {
  const title = element("h2", {}, "Chunks");
  const list = element("div");
  const fault = paragraph("notice");
  const more = element("button", { hidden: true }, "Show more");
  let [part, unshown, left] = [0, [], 0];

  async function fetchPart() {
    const result = await call("job/result", { ...address, part: part + 1 });
    [part, unshown] = [result.part, result.chunks];
    if (part > 1) return;
    left = result.chunk_count;
    title.textContent = `${count(left, "chunk")} by the rule ${result.document.rule}, from ${result.document.format}`;
    list.append(...result.warnings.map(({ code, message }) => paragraph("notice warning", `${code}: ${message}`)));
  }

  async function showMore() {
    more.disabled = true;
    fault.textContent = unshown.length ? "" : await faultOf(fetchPart());
    const step = unshown.splice(0, STEP);
    list.append(...step.map(chunkCard));
    left -= step.length;
    more.hidden = part > 0 && left === 0;
    more.disabled = false;
  }

  more.addEventListener("click", showMore);
  showMore();
  return element("section", {}, title, list, fault, more);
}

function chunkCard({ index, size, start, end, pages, headings, context, text }) {
  const facts = [
    `#${index}`,
    `size ${number(size)}`,
    `${number(start)} to ${number(end)}`,
    pages && `page ${[...new Set(pages)].join(" to ")}`,
    headings.join(" › "),
  ];
  const body = paragraph("text", span("muted", context), text);
  return element("article", {}, paragraph("muted", facts.filter(Boolean).join(" · ")), body);
}
