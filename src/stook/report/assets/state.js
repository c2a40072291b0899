// What the reader has chosen, and the documents that follow from it. Every view draws from here.

import { clusterAt, documents, everyPoint, isWithin, nodes, root } from "./data.js";
import { filterTest } from "./filters.js";
import { sum } from "./format.js";
import { searchTest } from "./search.js";

export const state = {
  view: "Map",
  node: root,
  point: null,
  query: "",
  hits: [], // what the server found for the query
  fetched: null, // the server's whole account of a point
  filters: [],
  choices: {}, // the setting of each menu, by name
  theme: "light",
};

/** `points` are those in the chosen node that pass the search and filters. `counts` has every node's share of them. */
export const selection = { points: everyPoint, counts: new Map(), isFiltered: false };

/** A test of all that narrows the documents, but for the filter in one slot. Null if nothing does. */
function narrowing(exceptSlot) {
  const tests = state.filters.filter(({ slot }) => slot !== exceptSlot).map(filterTest);
  if (state.query) {
    const [holdsTerms, found] = [searchTest(state.query), new Set(state.hits.map(({ id }) => id))];
    tests.push((point) => holdsTerms(point) || found.has(documents.ids[point]));
  }
  return tests.length ? (point) => tests.every((test) => test(point)) : null;
}

let passing;

function refilter() {
  const test = narrowing();
  passing = new Map(root.leaves.map((leaf) => [leaf, test ? leaf.points.filter(test) : leaf.points]));
  const countOf = (leaf) => (test ? passing.get(leaf).length : leaf.size);
  selection.counts = new Map(nodes.map((node) => [node, sum(node.leaves.map(countOf))]));
  selection.isFiltered = Boolean(test);
}
refilter();

export const passingIn = (node) => node.leaves.flatMap((leaf) => passing.get(leaf));

const watchers = [];
const NARROWERS = ["query", "hits", "filters"];
export const SELECTORS = [...NARROWERS, "node"];

/** Calls back now, and whenever one of some fields of the state changes. */
export function watch(fields, callback) {
  watchers.push({ fields, callback });
  callback();
}

export function update(changes) {
  const changed = Object.keys(changes).filter((field) => changes[field] !== state[field]);
  const touches = (fields) => fields.some((field) => changed.includes(field));
  Object.assign(state, changes);
  if (touches(NARROWERS)) refilter();
  if (touches(SELECTORS)) selection.points = passingIn(state.node).sort((a, b) => a - b);
  for (const { fields, callback } of watchers) if (touches(fields)) callback();
}

export const openNode = (node) => update({ node, point: null });
export const choose = (name, value) => update({ choices: { ...state.choices, [name]: value } });
export const filterIn = (slot) => state.filters.find((each) => each.slot === slot);

const filtersBut = (slot) => state.filters.filter((each) => each.slot !== slot);
export const dropFilter = (slot) => update({ filters: filtersBut(slot) });

export function setFilter(filter, node = state.node) {
  update({ filters: [...filtersBut(filter.slot), filter], node, point: null });
}

export function openPoint(point) {
  update({ point, node: isWithin(clusterAt(point), state.node) ? state.node : clusterAt(point) });
}

/** For each cluster in the chosen node, a row of counts by code: the exact ones, unless something narrows them. */
export function crossCounts(exact, width, codeAt, exceptSlot) {
  const rows = new Map(state.node.leaves.map(({ id }) => [id, new Array(width).fill(0)]));
  const test = narrowing(exceptSlot);
  const triples = test ? state.node.points.filter(test).map((at) => [documents.clusters[at], codeAt(at), 1]) : exact;
  for (const [id, code, count] of triples) if (code >= 0 && rows.has(id)) rows.get(id)[code] += count;
  return state.node.leaves.map((cluster) => ({ cluster, counts: rows.get(cluster.id) }));
}
