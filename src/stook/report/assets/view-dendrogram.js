// The tree that PDDP or agglomerative clustering built.

import { clusters, isWithin, report, summary } from "./data.js";
import { html, svg } from "./dom.js";
import { greatest, numeral } from "./format.js";
import { selection, state } from "./state.js";
import { nodeLink, viewHeading } from "./widgets.js";

/** The leaves from top to bottom. A tree can be thousands deep, so there is no recursion. */
function leafOrder({ leaves, merges }) {
  const [order, waiting] = [[], [leaves.length + merges.length - 1]];
  while (waiting.length) {
    const at = waiting.pop();
    if (at < leaves.length) order.push(at);
    else waiting.push(...merges[at - leaves.length].slice(0, 2).reverse());
  }
  return order;
}

function leafRow(id) {
  const cluster = clusters.get(id);
  if (!cluster) return html("li.faint", "(no documents now)");
  const count = selection.counts.get(cluster);
  const link = nodeLink(cluster, html("span.figure", numeral(count)));
  return html(count && isWithin(cluster, state.node) ? "li" : "li.faint", link);
}

export function dendrogramView() {
  const { leaves, merges } = report.dendrogram;
  const order = leafOrder(report.dendrogram);
  const heights = merges.map(([, , height]) => height);
  // Heights often differ little beside their size, so the axis starts just under the lowest.
  const [high, lowest] = [greatest(heights), Math.min(...heights)];
  const low = Math.max(0, lowest - 0.1 * (high - lowest || high));
  const joints = [];
  for (const [row, leaf] of order.entries()) joints[leaf] = { x: 100, y: row + 0.5 };
  const brackets = merges.map(([left, right, height]) => {
    const [a, b, x] = [joints[left], joints[right], (100 * (high - height)) / (high - low || 1)];
    joints.push({ x, y: (a.y + b.y) / 2 });
    return svg("path", { d: `M${a.x} ${a.y}H${x}V${b.y}H${b.x}` }, svg("title", height.toPrecision(4)));
  });
  const explanation =
    summary.method === "pddp"
      ? "Each fork is a split along a principal direction, placed by the scatter of what it split."
      : "Each fork is a merge, placed by the distance between its two sides.";
  const frame = { viewBox: `0 0 100 ${order.length}`, preserveAspectRatio: "none", "aria-hidden": true };
  const ends = [high, low].map((height) => html("span", numeral(Number(height.toPrecision(3)))));
  const rows = order.map((leaf) => leafRow(leaves[leaf]));
  return [
    viewHeading("Dendrogram", explanation),
    html("div.dendrogram", html("div.ends", ends), html("div.forks", svg("svg", frame, brackets)), html("ul", rows)),
  ];
}
