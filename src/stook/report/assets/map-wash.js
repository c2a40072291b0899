// A faint wash of colour where dots are thick, which makes a region of each cluster.

import { documents } from "./data.js";
import { camera, screenX, screenY } from "./map-camera.js";
import { evenSample, extent } from "./places.js";

const WASH_CELLS = 200; // across the map's longer side
const WASH_REACH = 12; // cells
const WASH_OPACITY = 0.2;
const WASH_GONE_AT = 7; // zoom

const cellSize = Math.max(extent.width, extent.height, 1) / WASH_CELLS;
const washSide = WASH_CELLS + 2 * WASH_REACH + 1;
const washPen = new OffscreenCanvas(washSide, washSide).getContext("2d");

/** For each cell, the sums of red, green, blue and weight of the dots near it. */
function washSums(points, colours) {
  const spread = Math.min(WASH_REACH / 2.6, 2 + 50 / Math.sqrt(points.length));
  const bell = Array.from({ length: 2 * WASH_REACH + 1 }, (_, at) =>
    Math.exp(-(((at - WASH_REACH) / spread) ** 2) / 2),
  );
  const sums = new Float32Array(4 * washSide ** 2);
  for (const point of points) {
    const corner = Math.round(documents.y[point] / cellSize) * washSide + Math.round(documents.x[point] / cellSize);
    const colour = colours[point];
    for (let row = 0; row < bell.length; row++) {
      for (let column = 0; column < bell.length; column++) {
        const at = 4 * (corner + row * washSide + column);
        const weight = bell[row] * bell[column];
        sums[at] += weight * (colour & 255);
        sums[at + 1] += weight * ((colour >> 8) & 255);
        sums[at + 2] += weight * (colour >> 16);
        sums[at + 3] += weight;
      }
    }
  }
  return sums;
}

export function mixWash(points, colours) {
  const sample = evenSample(points, 5000);
  const [sums, image] = [washSums(sample, colours), new ImageData(washSide, washSide)];
  const halfway = 3 + sample.length / 600;
  for (let at = 0; at < sums.length; at += 4) {
    const weight = sums[at + 3];
    for (let channel = at; channel < at + 3; channel++) image.data[channel] = sums[channel] / weight;
    image.data[at + 3] = (255 * weight) / (weight + halfway);
  }
  washPen.putImageData(image, 0, 0);
}

export function paintWash(context) {
  if (camera.zoom >= WASH_GONE_AT) return;
  const [corner, side] = [-(WASH_REACH + 0.5) * cellSize, washSide * cellSize * camera.scale];
  context.globalAlpha = WASH_OPACITY * (1 - camera.zoom / WASH_GONE_AT);
  context.drawImage(washPen.canvas, screenX(corner), screenY(corner), side, side);
  context.globalAlpha = 1;
}
