// The map of the documents.

import { clusterAt, documents, everyPoint, isSample, root, summary, titleAt } from "./data.js";
import { byId, fill, html } from "./dom.js";
import { areaFilter } from "./filters.js";
import { clipped, numeral } from "./format.js";
import {
  camera,
  cameraEvents,
  flyHome,
  flyTo,
  flyToPoints,
  isOnScreen,
  moveCamera,
  screenX,
  screenY,
  unproject,
  zoomBy,
} from "./map-camera.js";
import { colouring } from "./map-colours.js";
import { dotRadius, nearestPoint, paintDots, pixelOf } from "./map-dots.js";
import { followPointers, onMapKey } from "./map-gestures.js";
import { drawLabels } from "./map-labels.js";
import { mixWash, paintWash } from "./map-wash.js";
import { openNode, openPoint, SELECTORS, selection, setFilter, state, update, watch } from "./state.js";
import { hideTooltip, showTooltip } from "./tooltip.js";
import { iconButton, swatch, userText } from "./widgets.js";

const pen = html("canvas").getContext("2d", { alpha: false });
const labelLayer = html("div.labels", { "aria-hidden": true });
const mapKey = html("div.key");
const scene = { hovered: null, trail: null, frame: 0 };

function drawMarks() {
  pen.strokeStyle = getComputedStyle(pen.canvas).color;
  pen.lineWidth = 1.5;
  for (const point of [state.point, scene.hovered].filter((each) => each !== null)) {
    pen.beginPath();
    pen.arc(screenX(documents.x[point]), screenY(documents.y[point]), dotRadius() + 4, 0, 2 * Math.PI);
    pen.stroke();
  }
  pen.beginPath();
  for (const spot of scene.trail ?? []) pen.lineTo(...spot);
  pen.closePath();
  pen.stroke();
}

function drawMap() {
  scene.frame = 0;
  if (byId("map").hidden) return;
  const radius = dotRadius();
  const chosenRadius = Math.min(dotRadius(selection.points.length), radius + 1);
  paintDots(pen, scene.background, [
    { points: scene.others, colours: scene.greys, radius, opacity: 0.7 },
    { points: selection.points, colours: scene.colours, radius: chosenRadius, opacity: 0.82 },
  ]);
  paintWash(pen);
  drawMarks();
  drawLabels(labelLayer);
}

function redrawMap() {
  scene.frame ||= requestAnimationFrame(drawMap);
}

function recolour() {
  const { colours, isByCluster, key } = colouring();
  const greys = new Int32Array(colours.length).fill(pixelOf("--unselected"));
  Object.assign(scene, { colours, greys, background: pixelOf("--surface") });
  labelLayer.classList.toggle("plain", !isByCluster);
  fill(mapKey, key);
}

function reselect() {
  const isChosen = new Uint8Array(everyPoint.length);
  for (const point of selection.points) isChosen[point] = 1;
  scene.others = everyPoint.filter((point) => !isChosen[point]);
}

const pointNear = (spot) => nearestPoint(selection.points, ...spot, 12) ?? nearestPoint(scene.others, ...spot, 8);

function hover(point) {
  if (point === scene.hovered) return;
  scene.hovered = point;
  pen.canvas.classList.toggle("pointing", point !== null);
  redrawMap();
}

function onMapHover(spot, event) {
  hover(event.target.node ? null : pointNear(spot));
  const point = scene.hovered;
  if (point === null) return hideTooltip();
  const { hue, label } = clusterAt(point);
  const text = documents.titles[point] && html("p", { dir: "auto" }, clipped(documents.texts[point], 160));
  showTooltip(
    event,
    html("strong", { dir: "auto" }, titleAt(point)),
    text,
    html("span.link", swatch(hue), userText(label)),
  );
}

function onMapTap(spot, { node }) {
  const point = pointNear(spot);
  if (node) openNode(node);
  else if (point === null) update({ point });
  else openPoint(point);
}

const isPressed = (button) => button.ariaPressed === "true";

function mapSurface(lasso) {
  const surface = html("div.surface", { onpointerleave: () => hover(null) }, pen.canvas, labelLayer);
  followPointers(surface, {
    isLassoing: () => isPressed(lasso),
    onHover: onMapHover,
    onTap: onMapTap,
    onLasso(trail) {
      scene.trail = trail;
      redrawMap();
    },
    onLassoEnd(trail) {
      scene.trail = null;
      lasso.ariaPressed = false;
      if (trail.length > 2) setFilter(areaFilter(trail.map((spot) => unproject(...spot))));
      redrawMap();
    },
  });
  return surface;
}

function revealPoint() {
  const [x, y] = [documents.x[state.point], documents.y[state.point]];
  if (state.point !== null && !isOnScreen(screenX(x), screenY(y))) flyTo({ x, y, zoom: camera.zoom });
}

export function mountMap() {
  const frameElement = byId("map");
  const lasso = iconButton("lasso", "Select an area (Shift and drag)", () => {
    lasso.ariaPressed = !isPressed(lasso);
  });
  lasso.ariaPressed = false;
  const tools = html(
    "div.tools",
    iconButton("plus", "Zoom in", () => zoomBy(1.6)),
    iconButton("minus", "Zoom out", () => zoomBy(1 / 1.6)),
    iconButton("fit", "Show the whole map", flyHome),
    lasso,
  );
  const sample = isSample && ` A sample of ${numeral(everyPoint.length)} out of ${numeral(summary.clustered)}.`;
  const hint = html("p.hint", "Each dot is a document. Similar ones lie close together.", sample);
  fill(frameElement, mapSurface(lasso), mapKey, tools, hint);
  frameElement.addEventListener("keydown", onMapKey);

  function measure() {
    if (frameElement.clientWidth) moveCamera({ width: frameElement.clientWidth, height: frameElement.clientHeight });
  }
  cameraEvents.addEventListener("move", redrawMap);
  new ResizeObserver(measure).observe(frameElement);
  measure();
  watch(["theme", "choices"], recolour);
  watch(SELECTORS, reselect);
  watch([...SELECTORS, "theme", "choices"], () => mixWash(selection.points, scene.colours));
  watch([...SELECTORS, "point", "theme", "choices"], redrawMap);
  watch(["node"], () => state.point === null && (state.node === root ? flyHome() : flyToPoints(state.node.points)));
  watch(["point"], revealPoint);
}
