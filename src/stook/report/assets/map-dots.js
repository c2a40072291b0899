// Dots are stamped straight into the canvas's pixels. That is fast enough for 100,000, and needs no graphics card.

import { documents, everyPoint } from "./data.js";
import { clamp } from "./format.js";
import { camera, screenX, screenY } from "./map-camera.js";

const [mapX, mapY] = [documents.x, documents.y].map((axis) => Float32Array.from(axis));
const PHASES = 3; // positions within a pixel, each way, that have a stamp of their own

/** A theme's colour as a pixel: 0xBBGGRR. */
export function pixelOf(name) {
  const hex = getComputedStyle(document.documentElement).getPropertyValue(name).trim();
  return Number.parseInt(hex.slice(5, 7) + hex.slice(3, 5) + hex.slice(1, 3), 16);
}

/** In CSS pixels. Dots are smaller where there are more to show. */
export function dotRadius(count = everyPoint.length) {
  return clamp(0.24 * Math.sqrt((camera.width * camera.height * camera.zoom ** 1.3) / count) ** 0.92, 0.7, 4.2);
}

/** Pairs of an offset in the canvas and a cover out of 256, for a smooth disc at each phase. */
function stampsOf(radius, opacity, stride) {
  const reach = Math.ceil(radius + 1);
  return Array.from({ length: PHASES ** 2 }, (_, phase) => {
    const [centreX, centreY] = [(phase % PHASES) / PHASES, Math.floor(phase / PHASES) / PHASES];
    const pairs = [];
    for (let y = -reach; y <= reach; y++) {
      for (let x = -reach; x <= reach; x++) {
        const cover = Math.min(1, radius + 0.5 - Math.hypot(x - centreX, y - centreY));
        if (cover > 0.08) pairs.push(y * stride + x, 256 * cover * opacity);
      }
    }
    return Int32Array.from(pairs);
  });
}

/** The buffer has a hidden border this wide, so that no stamp needs clipping. */
const BORDER = 24;
let frame;

function stampLayer(pixels, ratio, { points, colours, radius, opacity }) {
  const { width, height } = frame;
  const stamps = stampsOf(radius * ratio, opacity, width);
  const [scale, left, top] = [camera.scale * ratio, screenX(0) * ratio + BORDER, screenY(0) * ratio + BORDER];
  const edge = BORDER / 2;
  for (let at = 0; at < points.length; at++) {
    const point = points[at];
    const x = mapX[point] * scale + left;
    const y = mapY[point] * scale + top;
    if (x < edge || y < edge || x >= width - edge || y >= height - edge) continue;
    const stamp = stamps[(((y * PHASES) | 0) % PHASES) * PHASES + (((x * PHASES) | 0) % PHASES)];
    const centre = (y | 0) * width + (x | 0);
    const redBlue = colours[point] & 0xff00ff;
    const green = colours[point] & 0xff00;
    for (let pair = 0; pair < stamp.length; pair += 2) {
      const place = centre + stamp[pair];
      const cover = stamp[pair + 1];
      const under = pixels[place];
      // Red and blue are far enough apart to be blended in one multiplication.
      const outer = (Math.imul(redBlue, cover) + Math.imul(under & 0xff00ff, 256 - cover)) & 0xff00ff00;
      const middle = (green * cover + (under & 0xff00) * (256 - cover)) & 0xff0000;
      pixels[place] = 0xff000000 | ((outer | middle) >>> 8);
    }
  }
}

/** Paints layers of dots, and leaves the context ready to draw more in CSS pixels. */
export function paintDots(context, background, layers) {
  const ratio = Math.min(devicePixelRatio, 2);
  const [width, height] = [camera.width, camera.height].map((side) => Math.ceil(side * ratio));
  if (frame?.width !== width + 2 * BORDER || frame.height !== height + 2 * BORDER) {
    frame = new ImageData(width + 2 * BORDER, height + 2 * BORDER);
    Object.assign(context.canvas, { width, height });
  }
  const pixels = new Int32Array(frame.data.buffer).fill(0xff000000 | background);
  for (const layer of layers) stampLayer(pixels, ratio, layer);
  context.putImageData(frame, -BORDER, -BORDER);
  context.setTransform(ratio, 0, 0, ratio, 0, 0);
}

/** Those of some points that are in view, or null if there are more than `most`. */
export function pointsInView(points, most) {
  const [reachX, reachY] = [camera.width / camera.scale / 2, camera.height / camera.scale / 2];
  const found = [];
  for (const point of points) {
    const isSeen = Math.abs(mapX[point] - camera.x) < reachX && Math.abs(mapY[point] - camera.y) < reachY;
    if (isSeen && found.push(point) > most) return null;
  }
  return found;
}

export function nearestPoint(points, x, y, reach) {
  let [nearest, least] = [null, reach ** 2];
  for (const point of points) {
    const squared = (screenX(mapX[point]) - x) ** 2 + (screenY(mapY[point]) - y) ** 2;
    if (squared < least) [nearest, least] = [point, squared];
  }
  return nearest;
}
