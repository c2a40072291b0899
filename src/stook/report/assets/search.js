// Searching the text that the page holds.

import { documents } from "./data.js";
import { html } from "./dom.js";

const folded = (text) =>
  text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase();
const haystacks = [];

/** Words, and phrases in double quotes. */
export const termsOf = (query) => [...query.matchAll(/"([^"]+)"|[^\s"]+/g)].map((match) => match[1] ?? match[0]);

/** A test of whether a point holds every term, whatever the case and accents. */
export function searchTest(query) {
  const terms = termsOf(query).map(folded);
  return (point) => {
    haystacks[point] ??= folded(`${documents.ids[point]}\n${documents.titles[point]}\n${documents.texts[point]}`);
    return terms.every((term) => haystacks[point].includes(term));
  };
}

const escaped = (term) => term.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
const SPACED_LETTER = "[\\p{sc=Latin}\\p{sc=Cyrillic}\\p{sc=Greek}]";

function patternOf(terms, wholeWords) {
  const any = `(${terms.map(escaped).join("|")})`;
  return new RegExp(wholeWords ? `(?<!${SPACED_LETTER})${any}(?!${SPACED_LETTER})` : any, "iu");
}

export function highlighted(text, terms, wholeWords = false) {
  if (!terms.length) return text;
  return text.split(patternOf(terms, wholeWords)).map((part, at) => (at % 2 ? html("mark", part) : part));
}

/** A stretch of text that starts just before the first of some terms. */
export function passage(text, terms) {
  const found = terms.length ? text.search(patternOf(terms, false)) : 0;
  return found > 70 ? `…${text.slice(found - 40, found + 200)}` : text.slice(0, 240);
}
