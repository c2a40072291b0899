// Where each node lies on the map, and which of the palette's hues each cluster has.

import { bySize, documents, nodes, root } from "./data.js";
import { greatest, sum } from "./format.js";

export const HUES = 10;
export const extent = { width: greatest(documents.x), height: greatest(documents.y) };

export function evenSample(points, most) {
  if (points.length <= most) return points;
  return Array.from({ length: most }, (_, at) => points[Math.floor((at * points.length) / most)]);
}

/** The middle of the thickest crowd, and its radius. The mean of a scattered cluster could fall where it has no points. */
function heartOf(points) {
  const spots = evenSample(points, 80).map((point) => ({ x: documents.x[point], y: documents.y[point] }));
  const reach = (extent.width / 12) ** 2 + 1;
  const pulls = (from) => spots.map(({ x, y }) => Math.exp(-((x - from.x) ** 2 + (y - from.y) ** 2) / reach));
  const weights = spots.map(pulls).reduce((best, each) => (sum(each) > sum(best) ? each : best));
  const mean = (axis) => sum(spots.map((spot, at) => spot[axis] * weights[at])) / sum(weights);
  const [x, y] = [mean("x"), mean("y")];
  const rises = Float32Array.from(spots, (spot) => Math.abs(spot.y - y)).sort();
  return { x, y, radius: 1.35 * rises[Math.floor(0.85 * rises.length)] };
}

for (const node of nodes) node.heart = node.points.length ? heartOf(node.points) : null;

// Largest first, each cluster takes the hue that is least used near it. So hues repeat only far apart.
const coloured = [];
for (const cluster of root.leaves.toSorted(bySize)) {
  const [crowding, here] = [new Array(HUES).fill(0), cluster.heart ?? root.heart];
  for (const { x, y, hue } of coloured) crowding[hue] += 1 / (1 + (x - here.x) ** 2 + (y - here.y) ** 2) ** 2;
  cluster.hue = crowding.indexOf(Math.min(...crowding));
  coloured.push({ ...here, hue: cluster.hue });
}

/** A style that sets `--hue`. Anything past the palette, such as a group's lack of a hue, is grey. */
export const tinted = (hue) => ({ "--hue": `var(--hue-${hue < HUES ? hue : "other"})` });
