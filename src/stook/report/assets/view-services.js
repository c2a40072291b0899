// What each cluster's services take and give.

import { bySize, report } from "./data.js";
import { html } from "./dom.js";
import { typeFilter } from "./filters.js";
import { counted, numeral } from "./format.js";
import { tinted } from "./places.js";
import { passingIn, selection, setFilter, state } from "./state.js";
import { meter, nodeLink, note, nothingSelected, paged, userText, viewHeading } from "./widgets.js";

function commonTypes(cluster, side) {
  const [points, counts] = [passingIn(cluster), new Map()];
  for (const type of points.flatMap((point) => report.services[side][point])) {
    counts.set(type, (counts.get(type) ?? 0) + 1);
  }
  const commonest = [...counts].sort((a, b) => b[1] - a[1]).slice(0, state.node === cluster ? 20 : 4);
  const row = ([type, count]) => {
    const link = html("button.link", { onclick: () => setFilter(typeFilter(side, type)), title: type }, userText(type));
    return html("li", link, meter(count / points.length), html("span.figure", numeral(count)));
  };
  const list = commonest.length
    ? html("ul.bars.roomy", { style: tinted(cluster.hue) }, commonest.map(row))
    : note("Nothing");
  return html("div", html("h5", side === "inputs" ? "Takes" : "Gives"), list);
}

function signatureCard(cluster) {
  const size = html("span.figure", counted(selection.counts.get(cluster), "service"));
  const sides = html("div.sides", commonTypes(cluster, "inputs"), commonTypes(cluster, "outputs"));
  return html("div.card", html("h4", nodeLink(cluster), size), sides);
}

export function servicesView() {
  const shown = state.node.leaves.filter((cluster) => selection.counts.get(cluster)).sort(bySize);
  return [
    viewHeading("Inputs and outputs", "The commonest types in each cluster. Click one to filter by it."),
    shown.length ? paged(html("div.cards.single"), shown, signatureCard, 20) : nothingSelected(),
  ];
}
