// Symbolic clustering: principal components with a rectangle for each document, and each section's histograms.

import { clusterAt, report, titleAt } from "./data.js";
import { html, svg } from "./dom.js";
import { capitalised, counted, percent } from "./format.js";
import { tinted } from "./places.js";
import { openPoint, selection, state } from "./state.js";
import { showTooltip } from "./tooltip.js";
import { barList, nodeLink, note, paged, section, swatch, userText, viewHeading } from "./widgets.js";

const PLANE = { width: 720, height: 400, margin: 8 };

/** Maps one axis of the rectangles onto the plane's pixels. */
function planeAxis(axis, length) {
  const values = report.symbolic.rectangles.flatMap((corners) => [corners[axis], corners[axis + 2]]);
  const [low, high] = [Math.min(...values), Math.max(...values)];
  return (value) => PLANE.margin + ((value - low) / (high - low || 1)) * (length - 2 * PLANE.margin);
}

function principalPlane() {
  const { points, rectangles, centres, inertiaShares } = report.symbolic;
  const [across, up] = [planeAxis(0, PLANE.width), planeAxis(1, PLANE.height)];
  const down = (value) => PLANE.height - up(value);
  const chosen = new Set(selection.points);
  const drawn = [...points.keys()].filter((at) => chosen.has(points[at]));
  const outlines = drawn.map((at) => {
    const [left, bottom, right, top] = rectangles[at];
    const d = `M${across(left)} ${down(top)}H${across(right)}V${down(bottom)}H${across(left)}z`;
    return svg("path", { d, style: tinted(clusterAt(points[at]).hue) });
  });
  const dots = drawn.map((at, place) => {
    const [point, { hue, label }] = [points[at], clusterAt(points[at])];
    function onpointerenter(event) {
      outlines[place].classList.add("lit");
      showTooltip(event, html("strong", titleAt(point)), html("span.link", swatch(hue), userText(label)));
    }
    const onpointerleave = () => outlines[place].classList.remove("lit");
    const spot = { cx: across(centres[at][0]), cy: down(centres[at][1]), r: 2.8, style: tinted(hue) };
    return svg("circle", { ...spot, onpointerenter, onpointerleave, onclick: () => openPoint(point) });
  });
  const frame = { viewBox: `0 0 ${PLANE.width} ${PLANE.height}`, role: "img", "aria-label": "Symbolic PCA" };
  const style = { "--ink-share": Math.min(0.7, 3 / Math.sqrt(drawn.length || 1)) };
  const [first, second] = [0, 1].map((axis) => percent(inertiaShares[axis] ?? 0));
  return [
    svg("svg.plane", { ...frame, style }, outlines, dots),
    note(
      `${counted(drawn.length, "document")}. Across is the first component (${first} of inertia), and up the second (${second}).`,
    ),
  ];
}

function sectionHistograms({ name, weight, quality, histograms }) {
  const measured = state.node.leaves.filter(({ id }) => histograms[id]?.length);
  const card = (cluster) =>
    html("div.card", html("h4", nodeLink(cluster)), barList(histograms[cluster.id], cluster.hue));
  const title = `${capitalised(name)} · weight ${percent(weight)} · quality ${quality.toFixed(3)}`;
  return measured.length && section(title, paged(html("div.cards"), measured, card, 6));
}

export function symbolicView() {
  const { sections, measuredOn } = report.symbolic;
  const qualities = sections.map(({ name, quality }) => [capitalised(name), quality]);
  return [
    viewHeading("Symbolic PCA", "A dot is a document, and its rectangle spans the places of its sections."),
    principalPlane(),
    section(
      "Quality of each section",
      barList(qualities, 0, { show: (quality) => quality.toFixed(3) }),
      note(`The share of its inertia that the clusters explain, measured on ${counted(measuredOn, "document")}.`),
    ),
    sections.map(sectionHistograms),
  ];
}
