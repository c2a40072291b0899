// The report as data.py describes it, with the tree of clusters made into linked nodes.

import { clipped, sum } from "./format.js";

async function unpacked(element) {
  const packed = element.textContent;
  element.remove();
  const bytes = Uint8Array.fromBase64?.(packed) ?? Uint8Array.from(atob(packed), (each) => each.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

const pieces = await Promise.all([...document.querySelectorAll('script[type="application/gzip"]')].map(unpacked));

export const report = await new Response(new Blob(pieces.splice(0))).json();
export const { documents, summary } = report;
export const everyPoint = documents.ids.map((_, point) => point);
export const isSample = everyPoint.length < summary.clustered;
export const isLive = document.documentElement.dataset.mode === "live";
export const shortened = new Set(documents.shortened);

/** A *node* is a cluster or a group of them. Both have a key, label, size, children, leaves, points and parent. */
export const clusters = new Map(
  report.clusters.map((each) => [each.id, { ...each, key: `${each.id}`, children: [], points: [] }]),
);
export const clusterAt = (point) => clusters.get(documents.clusters[point]);
for (const point of everyPoint) clusterAt(point).points.push(point);
for (const cluster of clusters.values()) cluster.leaves = [cluster];

export const bySize = (a, b) => b.size - a.size;

function grown(branch, key) {
  const children = branch.children.map((each, at) => clusters.get(each) ?? grown(each, `${key}.${at}`)).sort(bySize);
  const leaves = children.flatMap((child) => child.leaves);
  const points = leaves.flatMap((leaf) => leaf.points);
  const group = { key, label: branch.label, children, leaves, points, size: sum(leaves.map((leaf) => leaf.size)) };
  for (const child of children) child.parent = group;
  return group;
}

const withDescendants = (node) => [node, ...node.children.flatMap(withDescendants)];

export const root = grown({ ...report.tree, label: "All documents" }, "all");
export const nodes = withDescendants(root);
export const isCluster = (node) => "id" in node;
export const ancestors = (node) => (node.parent ? [...ancestors(node.parent), node.parent] : []);
export const isWithin = (node, group) => node === group || ancestors(node).includes(group);

export function titleAt(point) {
  const opening = () => clipped(documents.texts[point].slice(0, 400).replace(/\s+/g, " "), 160);
  return documents.titles[point] || opening() || documents.ids[point];
}

export const pointNamed = (id) => documents.ids.indexOf(id);
export const timelineName = ({ column, order }) => (order ? `${column} (${order})` : column);
export const isDated = (day) => day > -(2 ** 30);
