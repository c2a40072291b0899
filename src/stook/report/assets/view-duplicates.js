// Documents that repeat one another.

import { documents, isSample, report } from "./data.js";
import { html } from "./dom.js";
import { counted, numeral } from "./format.js";
import { selection } from "./state.js";
import { nothingSelected, paged, pointList, viewHeading } from "./widgets.js";

const REPEAT_NAMES = {
  exact: (size) => `${numeral(size)} identical texts`,
  near: (size) => `${numeral(size)} nearly identical texts`,
  operations: () => "Services that share operations",
};

export function selectedRepeats() {
  const chosen = new Set(selection.points);
  const repeats = report.repeats.filter(({ points }) => points.some((point) => chosen.has(point)));
  return repeats.sort((a, b) => b.size - a.size);
}

export function repeatCard({ kind, points, size }) {
  const list = pointList(points, 2, (point) => documents.ids[point]);
  return html("div.card", html("h4", REPEAT_NAMES[kind](size)), list);
}

export function duplicatesView() {
  const repeats = selectedRepeats();
  const explanation = [
    `${counted(repeats.length, "set")} of documents that repeat one another${isSample ? ", in the sample" : ""}.`,
    !report.hasNearRepeats && [
      " Only exact copies are here: ",
      html("code", "stook duplicates"),
      " finds near ones too.",
    ],
  ];
  const cards = repeats.length ? paged(html("div.cards.wide"), repeats, repeatCard, 24) : nothingSelected();
  return [viewHeading("Duplicates", explanation), cards];
}
