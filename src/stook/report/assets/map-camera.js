// Which part of the map is in view. `scale` is in CSS pixels for each of the map's units.

import { documents } from "./data.js";
import { clamp } from "./format.js";
import { evenSample, extent } from "./places.js";

const MARGIN = 48;
const DEEPEST_ZOOM = 300;
const FLIGHT_MILLISECONDS = 380;

export const camera = { x: extent.width / 2, y: extent.height / 2, zoom: 1, width: 1, height: 1, scale: 1 };
export const cameraEvents = new EventTarget();

function scaleToFit(width, height) {
  const margin = Math.min(MARGIN, camera.width / 16, camera.height / 8);
  return Math.min((camera.width - 2 * margin) / (width || 1), (camera.height - 2 * margin) / (height || 1));
}

function aim(changes) {
  Object.assign(camera, changes);
  camera.zoom = clamp(camera.zoom, 0.6, DEEPEST_ZOOM);
  camera.x = clamp(camera.x, 0, extent.width);
  camera.y = clamp(camera.y, 0, extent.height);
  camera.scale = camera.zoom * scaleToFit(extent.width, extent.height);
  cameraEvents.dispatchEvent(new Event("move"));
}

let flight;

export function moveCamera(changes) {
  cancelAnimationFrame(flight);
  aim(changes);
}

export const screenX = (x) => (x - camera.x) * camera.scale + camera.width / 2;
export const screenY = (y) => (y - camera.y) * camera.scale + camera.height / 2;
export const isOnScreen = (x, y) => x >= 0 && y >= 0 && x <= camera.width && y <= camera.height;

export function unproject(x, y) {
  return [camera.x + (x - camera.width / 2) / camera.scale, camera.y + (y - camera.height / 2) / camera.scale];
}

export const panBy = (dx, dy) => moveCamera({ x: camera.x - dx / camera.scale, y: camera.y - dy / camera.scale });

/** What lies under the given pixel stays there. */
export function zoomBy(factor, atX = camera.width / 2, atY = camera.height / 2) {
  const [x, y] = unproject(atX, atY);
  const zoom = clamp(camera.zoom * factor, 0.6, DEEPEST_ZOOM);
  const kept = camera.zoom / zoom;
  moveCamera({ zoom, x: x + (camera.x - x) * kept, y: y + (camera.y - y) * kept });
}

export function flyTo({ x, y, zoom }) {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return moveCamera({ x, y, zoom });
  const [from, started] = [{ ...camera }, performance.now()];
  function step() {
    const eased = 1 - (1 - Math.min(1, (performance.now() - started) / FLIGHT_MILLISECONDS)) ** 3;
    const between = (start, end) => start + (end - start) * eased;
    aim({ x: between(from.x, x), y: between(from.y, y), zoom: 1 / between(1 / from.zoom, 1 / zoom) });
    if (eased < 1) flight = requestAnimationFrame(step);
  }
  cancelAnimationFrame(flight);
  step();
}

export const flyHome = () => flyTo({ x: extent.width / 2, y: extent.height / 2, zoom: 1 });

/** Frames the bulk of some points, leaving out strays, with some of their surroundings. */
export function flyToPoints(points) {
  if (!points.length) return;
  const [[left, right], [top, bottom]] = [documents.x, documents.y].map((axis) => {
    const values = Int32Array.from(evenSample(points, 2000), (point) => axis[point]).sort();
    const strays = Math.floor(values.length * 0.06);
    return [values[strays], values.at(-1 - strays)];
  });
  const zoom = (0.65 * scaleToFit(right - left, bottom - top)) / scaleToFit(extent.width, extent.height);
  flyTo({ x: (left + right) / 2, y: (top + bottom) / 2, zoom: clamp(zoom, 1, 8) });
}
