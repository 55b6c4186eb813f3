// A result's chunks and parents by their index. Only the parts that it takes to find them are fetched.

import { call } from "./api.js";

export class Parts {
  #fetched = new Map();

  constructor(address) {
    this.address = address;
  }

  async get(part) {
    if (!this.#fetched.has(part)) this.#fetched.set(part, await call("job/result", { ...this.address, part }));
    return this.#fetched.get(part);
  }

  // `list` is "chunks" or "parents". Past its end, this gives its last item.
  async item(list, index) {
    const { parts, chunk_count } = await this.get(1);
    // The parts hold all chunks in order, then all parents, then the rest: so a binary search finds any place.
    const firstPlace = ({ chunks, parents }) => chunks[0]?.index ?? chunk_count + (parents[0]?.index ?? Infinity);
    const place = list === "chunks" ? index : chunk_count + index;
    let [low, high] = [1, parts];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if (firstPlace(await this.get(middle)) <= place) low = middle;
      else high = middle - 1;
    }
    const items = (await this.get(low))[list];
    return items[index - items[0].index] ?? items.at(-1);
  }
}
