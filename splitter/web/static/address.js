// The page's address, which holds what it shows: the list's filter and page in the query, the open job in the fragment.

import { element } from "./view.js";

export function openJob() {
  const named = new URLSearchParams(location.hash.slice(1));
  return named.has("job_id") ? { business: named.get("business") ?? "", job_id: named.get("job_id") } : null;
}

export function jobLink({ business, job_id }, label = job_id) {
  return element("a", { href: `#${new URLSearchParams({ business, job_id })}` }, label);
}

export function listLink(filter, label) {
  const link = element("a", { href: listAddress(filter) }, label);
  link.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    goToList(filter);
    dispatchEvent(new Event("list-wanted"));
  });
  return link;
}

// With no job open.
export function goToList(query) {
  const address = listAddress(query);
  if (address !== location.href) history.pushState(null, "", address);
  dispatchEvent(new Event("popstate"));
}

function listAddress(query) {
  const given = [...new URLSearchParams(query)].filter(([, value]) => value);
  return Object.assign(new URL(location.href), { search: new URLSearchParams(given), hash: "" }).href;
}
