// A link's path and keys come back as they went in, whatever they hold.

import { expect, test } from "@playwright/test";
import { formatLink, parseLink } from "../../web/link.js";

const LETTERS = [..."ab1 %&=?#+,:;|\\'\"()!*<>\t\n\0é表😀", "%20", "%zz", "..", "__proto__"];

test("any link survives a round trip through an address", () => {
  let seed = 1;
  const below = (limit) => {
    seed = (seed * 48271) % 2147483647;
    return seed % limit;
  };
  const some = (most, make) => Array.from({ length: 1 + below(most) }, make);
  const word = () => some(5, () => LETTERS[below(LETTERS.length)]).join("");
  for (let round = 0; round < 2000; round++) {
    const link = {
      path: some(4, word).join("/"),
      keys: Object.fromEntries(some(4, () => [word(), `${word()}/`])),
    };
    const { hash } = new URL(formatLink(link), "https://example.org/");
    expect(JSON.stringify(parseLink(hash))).toBe(JSON.stringify(link));
  }
});
