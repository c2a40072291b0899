// Names on the map. A group's name gives way to its children's once there is room for them, and then come titles.

import { Crowd } from "./crowd.js";
import { documents, isCluster, isWithin, root, titleAt } from "./data.js";
import { html } from "./dom.js";
import { clamp, clipped, sum } from "./format.js";
import { camera, isOnScreen, screenX, screenY } from "./map-camera.js";
import { dotRadius, pointsInView } from "./map-dots.js";
import { extent, tinted } from "./places.js";
import { selection, state } from "./state.js";

const LINE_WIDTH = 150;
const NARROW = 480;
const NUDGES = [0, -0.6, 0.6, -1.1, 1.1]; // in heights of the label
// A name would hide much of a cluster that is smaller than this, so it goes above or below.
const [SMALL_RADIUS, SMALL_COUNT] = [110, 300];
const MOST_CLUSTERS_FOR_THAT = 150;
const ENOUGH_NAMED = 0.8; // of a group's documents, for its children's names to replace its own
const MOST_FOR_TITLES = 450;
const MOST_TITLES = 45;

const ruler = new OffscreenCanvas(1, 1).getContext("2d");
const typeface = getComputedStyle(document.body).fontFamily;

function widthOf(text, font) {
  ruler.font = `${font} ${typeface}`;
  return ruler.measureText(text).width;
}

/** One line, or two of about equal length. */
function linesOf(text, font) {
  const spaces = [...text.matchAll(/ /g)].map(({ index }) => index);
  if (!spaces.length || widthOf(text, font) <= LINE_WIDTH) return [text];
  const [cut] = spaces.sort((a, b) => Math.abs(2 * a - text.length) - Math.abs(2 * b - text.length));
  return [text.slice(0, cut), text.slice(cut + 1)];
}

function signOf(node) {
  const size = Math.round(clamp(10.5 + 12 * Math.sqrt(node.size / root.size), 12, camera.width < NARROW ? 12 : 16));
  const font = `${isCluster(node) ? 600 : 700} ${size}px`;
  const lines = linesOf(clipped(node.label.replace(/\s+/g, " "), 48), font);
  const style = { ...tinted(node.hue), font: `${font}/1.15 ${typeface}` };
  const element = html(isCluster(node) ? "span.name" : "span.name.group", { style }, lines.join("\n"));
  element.node = node;
  const width = Math.max(...lines.map((line) => widthOf(line, font)));
  return { element, width: width + 14, height: 1.15 * size * lines.length + 8 };
}

/** The places just above and below a small cluster, unless they could be taken for another's. */
function shiftsAside(node, x) {
  const { width, height } = node.sign;
  const radius = node.heart.radius * camera.scale;
  const isSmall = isCluster(node) && radius < SMALL_RADIUS && node.points.length < SMALL_COUNT;
  if (!isSmall || root.leaves.length > MOST_CLUSTERS_FOR_THAT) return [];
  const covers = (y, { heart }) =>
    heart &&
    heart !== node.heart &&
    Math.abs(heart.x * camera.scale - x) < width / 2 &&
    Math.abs(heart.y * camera.scale - y) < height / 2 + 0.7 * heart.radius * camera.scale;
  const fits = (y) =>
    2 * Math.abs(y - (extent.height * camera.scale) / 2) + height <
    Math.max(camera.height, extent.height * camera.scale);
  const isClear = (y) => fits(y) && !root.leaves.some((other) => covers(y, other));
  return [-1, 1]
    .map((side) => side * (radius + 2 + height / 2))
    .filter((shift) => isClear(node.heart.y * camera.scale + shift));
}

function placeName(crowd, node) {
  node.sign ??= signOf(node);
  const { width, height } = node.sign;
  const overhang = Math.max(20, (camera.width - extent.width * camera.scale) / 2) - width / 2;
  const x = clamp(node.heart.x * camera.scale, -overhang, extent.width * camera.scale + overhang);
  const shifts = [...shiftsAside(node, x), ...NUDGES.map((nudge) => nudge * height)];
  const boxes = shifts.map((shift) => ({ ...node.sign, node, x, y: node.heart.y * camera.scale + shift }));
  return boxes.find((box) => crowd.admits(box));
}

/** Places depend on the scale but not on where the camera points, so names hold still while the map is dragged. */
function arrangeNames() {
  const crowd = new Crowd();
  const countOf = (node) => selection.counts.get(node);
  const placeAll = (some) => some.flatMap((node) => (node.heart && countOf(node) && placeName(crowd, node)) || []);
  const isChosen = state.node !== root && isCluster(state.node);
  if (isChosen) placeAll([state.node]);
  const childrenOf = (node) => node.children.filter((child) => !isChosen || child !== state.node);
  const waiting = [root];
  const placed = new Map();
  for (const group of waiting) {
    const own = placed.get(group);
    crowd.boxes.delete(own);
    const boxes = placeAll(childrenOf(group));
    const isRoomy = sum(boxes.map(({ node }) => countOf(node))) >= ENOUGH_NAMED * countOf(group);
    if (own && !isRoomy && !isWithin(state.node, group)) {
      for (const box of boxes) crowd.boxes.delete(box);
      crowd.admits(own);
    } else {
      for (const box of boxes) placed.set(box.node, box);
      waiting.push(...group.children.filter((child) => !isCluster(child)));
    }
  }
  return [...crowd.boxes];
}

const captions = new Map();

function captionOf(point) {
  const text = clipped(titleAt(point).replace(/\s+/g, " "), 38);
  const caption = { element: html("span.caption", text), width: widthOf(text, "400 11px") + 16, height: 22 };
  return captions.set(point, caption).get(point);
}

function arrangeTitles(names) {
  const points = (camera.zoom > 1.8 && pointsInView(selection.points, MOST_FOR_TITLES)) || [];
  const [crowd, drop] = [new Crowd(), dotRadius() + 9];
  if (points.length) for (const box of names) crowd.admits(box);
  const boxes = points.map((point) => ({
    ...(captions.get(point) ?? captionOf(point)),
    x: documents.x[point] * camera.scale,
    y: documents.y[point] * camera.scale + drop,
  }));
  return boxes.filter((box) => crowd.admits(box)).slice(0, MOST_TITLES);
}

let arranged = {};

export function drawLabels(layer) {
  const depends = [camera.scale, camera.width, selection.counts, state.node];
  if (depends.some((each, at) => each !== arranged.depends?.[at])) arranged = { depends, names: arrangeNames() };
  const names = arranged.names.filter(({ x, y }) => isOnScreen(x + screenX(0), y + screenY(0)));
  const shown = new Set();
  for (const { element, node, x, y } of [...names, ...arrangeTitles(names)]) {
    element.style.translate = `calc(${Math.round(x + screenX(0))}px - 50%) calc(${Math.round(y + screenY(0))}px - 50%)`;
    if (node) element.classList.toggle("faint", !isWithin(node, state.node));
    if (!element.isConnected) layer.append(element);
    shown.add(element);
  }
  for (const element of [...layer.children]) if (!shown.has(element)) element.remove();
}
