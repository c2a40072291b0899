// Mouse, touch and keyboard on the map.

import { flyHome, panBy, zoomBy } from "./map-camera.js";

const DRAG_PIXELS = 4;
const KEY_STEP = 60;

const MAP_KEYS = {
  ArrowLeft: () => panBy(KEY_STEP, 0),
  ArrowRight: () => panBy(-KEY_STEP, 0),
  ArrowUp: () => panBy(0, KEY_STEP),
  ArrowDown: () => panBy(0, -KEY_STEP),
  "+": () => zoomBy(1.5),
  "=": () => zoomBy(1.5),
  "-": () => zoomBy(1 / 1.5),
  0: flyHome,
};

export function onMapKey(event) {
  if (!(event.key in MAP_KEYS) || event.ctrlKey || event.metaKey || event.target !== event.currentTarget) return;
  event.preventDefault();
  MAP_KEYS[event.key]();
}

const apart = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

/** Pans and zooms, and reports the rest. Spots are [x, y] in the surface's pixels. */
export function followPointers(surface, { isLassoing, onHover, onTap, onLasso, onLassoEnd }) {
  const fingers = new Map();
  let press = null;

  function spotOf({ clientX, clientY }) {
    const { left, top } = surface.getBoundingClientRect();
    return [clientX - left, clientY - top];
  }

  function onDown(event) {
    if (event.button) return;
    const spot = spotOf(event);
    const trail = !fingers.size && (event.shiftKey || isLassoing()) ? [spot] : null;
    press = { spot, trail, target: event.target, hasMoved: fingers.size > 0 };
    fingers.set(event.pointerId, spot);
    surface.setPointerCapture(event.pointerId);
  }

  function onMove(event) {
    const [spot, before] = [spotOf(event), fingers.get(event.pointerId)];
    if (!before) return onHover(spot, event);
    press.hasMoved ||= apart(spot, press.spot) > DRAG_PIXELS;
    if (!press.hasMoved) return;
    const other = [...fingers.values()].find((each) => each !== before);
    fingers.set(event.pointerId, spot);
    if (other) zoomBy(apart(spot, other) / (apart(before, other) || 1), ...other);
    else if (!press.trail) panBy(spot[0] - before[0], spot[1] - before[1]);
    else if (apart(spot, press.trail.at(-1)) > 2 * DRAG_PIXELS) {
      press.trail.push(spot);
      onLasso(press.trail);
    }
  }

  function onUp(event) {
    if (!fingers.delete(event.pointerId) || fingers.size) return;
    if (press.trail && press.hasMoved) onLassoEnd(press.trail);
    else if (!press.hasMoved && event.type === "pointerup") onTap(press.spot, press.target);
  }

  function onWheel(event) {
    event.preventDefault();
    // A pinch on a trackpad comes as small steps with the control key down.
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 4 : 1);
    zoomBy(Math.exp(-pixels / 450), ...spotOf(event));
  }

  surface.addEventListener("pointerdown", onDown);
  surface.addEventListener("pointermove", onMove);
  surface.addEventListener("pointerup", onUp);
  surface.addEventListener("pointercancel", onUp);
  surface.addEventListener("wheel", onWheel, { passive: false });
}
