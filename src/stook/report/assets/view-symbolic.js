// Symbolic clustering: principal components with a rectangle for each document, and each section's histograms.

import { clusterAt, report, titleAt } from "./data.js";
import { html, svg } from "./dom.js";
import { capitalised, counted, finePercent, percent, sum } from "./format.js";
import { tinted } from "./places.js";
import { openPoint, selection, state } from "./state.js";
import { showTooltip } from "./tooltip.js";
import { barList, choice, nodeLink, note, paged, section, swatch, userText, viewHeading } from "./widgets.js";

const PLANE = { width: 720, height: 420, margin: 10 };

/** Maps one axis onto the plane's pixels, so that some rectangles fit. */
function planeAxis(rectangles, axis, from, to) {
  const values = rectangles.flatMap((corners) => [corners[axis], corners[axis + 2]]);
  const [low, high] = [Math.min(...values), Math.max(...values)];
  return (value) => from + ((value - low) / (high - low || 1)) * (to - from);
}

/** Each cluster's mean rectangle. */
function meanShapes(shapes) {
  return [...Map.groupBy(shapes, ({ cluster }) => cluster)].map(([cluster, own]) => ({
    cluster,
    corners: [0, 1, 2, 3].map((side) => sum(own.map(({ corners }) => corners[side])) / own.length),
  }));
}

function principalPlane(ofEachDocument) {
  const { points, rectangles, centres, inertiaShares } = report.symbolic;
  const all = points.map((point, at) => ({
    point,
    cluster: clusterAt(point),
    corners: rectangles[at],
    centre: centres[at],
  }));
  const framed = [
    ...(ofEachDocument ? all : meanShapes(all)).map(({ corners }) => corners),
    ...centres.map((each) => [...each, ...each]),
  ];
  const across = planeAxis(framed, 0, PLANE.margin, PLANE.width - PLANE.margin);
  const down = planeAxis(framed, 1, PLANE.height - PLANE.margin, PLANE.margin);
  const chosen = new Set(selection.points);
  const shapes = all.filter(({ point }) => chosen.has(point));

  function outline(kind, { cluster, corners: [left, bottom, right, top] }) {
    const d = `M${across(left)} ${down(top)}H${across(right)}V${down(bottom)}H${across(left)}z`;
    return svg(`path.${kind}`, { d, style: tinted(cluster.hue) });
  }
  function dot(shape) {
    const [{ point, cluster, centre }, lit] = [shape, outline("lit", shape)];
    function onpointerenter(event) {
      event.target.parentNode.append(lit);
      showTooltip(
        event,
        html("strong", titleAt(point)),
        html("span.link", swatch(cluster.hue), userText(cluster.label)),
      );
    }
    const spot = { cx: across(centre[0]), cy: down(centre[1]), r: 3, style: tinted(cluster.hue) };
    return svg("circle", {
      ...spot,
      onpointerenter,
      onpointerleave: () => lit.remove(),
      onclick: () => openPoint(point),
    });
  }
  const outlines = ofEachDocument
    ? shapes.map((each) => outline("own", each))
    : meanShapes(shapes).map((each) => outline("mean", each));
  const frame = { viewBox: `0 0 ${PLANE.width} ${PLANE.height}`, role: "img", "aria-label": "Symbolic PCA" };
  const style = { "--ink-share": Math.min(0.7, 3 / Math.sqrt(shapes.length || 1)) };
  const [first, second] = [0, 1].map((axis) => finePercent(inertiaShares[axis] ?? 0));
  return [
    svg("svg.plane", { ...frame, style }, outlines, shapes.map(dot)),
    note(
      `${counted(shapes.length, "document")}. Across is the first component (${first} of inertia), and up the second (${second}).`,
    ),
  ];
}

function sectionHistograms({ name, weight, quality, histograms }) {
  const measured = state.node.leaves.filter(({ id }) => histograms[id]?.length);
  const card = (cluster) =>
    html("div.card", html("h4", nodeLink(cluster)), barList(histograms[cluster.id], cluster.hue, finePercent));
  const title = `${capitalised(name)} · weight ${percent(weight)} · quality ${quality.toFixed(3)}`;
  return measured.length && section(title, paged(html("div.cards"), measured, card, 6));
}

export function symbolicView() {
  const { sections, measuredOn } = report.symbolic;
  const qualities = sections.map(({ name, quality }) => [capitalised(name), quality]);
  const [rectangles, menu] = choice("Rectangles", ["cluster means", "each document"]);
  return [
    viewHeading("Symbolic PCA", "A dot is a document. Its rectangle spans the places of its sections.", menu),
    principalPlane(rectangles === "each document"),
    section(
      "Quality of each section",
      barList(qualities, 0, (quality) => quality.toFixed(3)),
      note(`The share of its inertia that the clusters explain, measured on ${counted(measuredOn, "document")}.`),
    ),
    sections.map(sectionHistograms),
  ];
}
