// The selection as CSV.

import { clusterAt, documents, isDated, report, shortened, timelineName } from "./data.js";
import { html } from "./dom.js";
import { isoDate } from "./format.js";

const FORMULA = /^(?:[\t\r]|\s*[=+\-@＝＋－＠])/;
const PLAIN_NUMBER = /^[-+]?\d+(?:\.\d+)?$/;

/** A spreadsheet would run a cell that starts like a formula, so an apostrophe makes it text. */
function csvCell(value) {
  const text = FORMULA.test(value) && !PLAIN_NUMBER.test(value) ? `'${value}` : `${value}`;
  return `"${text.replaceAll('"', '""')}"`;
}

const CSV_COLUMNS = [
  ["id", (point) => documents.ids[point]],
  ["cluster", (point) => documents.clusters[point]],
  ["label", (point) => clusterAt(point).label],
  ["confidence", (point) => documents.confidences[point] / 100],
  ["title", (point) => documents.titles[point]],
  ["text", (point) => documents.texts[point] + (shortened.has(point) ? "…" : "")],
  ...report.facets.map(({ column, values, codes }) => [column, (point) => values[codes[point]]]),
  ...report.timelines.map((each) => [
    timelineName(each),
    (at) => (isDated(each.days[at]) ? isoDate(each.days[at]) : ""),
  ]),
];

export function downloadCsv(points) {
  const rows = points.map((point) => CSV_COLUMNS.map(([, cellAt]) => cellAt(point)));
  const lines = [CSV_COLUMNS.map(([name]) => name), ...rows].map((row) => `${row.map(csvCell).join(",")}\r\n`);
  // Without the byte order mark, Excel misreads UTF-8.
  const href = URL.createObjectURL(new Blob(["\ufeff", lines.join("")], { type: "text/csv" }));
  html("a", { href, download: "selection.csv" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
