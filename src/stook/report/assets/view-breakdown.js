// Clusters against the values of a column. Against the true classes, that is the confusion matrix.

import { report } from "./data.js";
import { html } from "./dom.js";
import { valueFilter } from "./filters.js";
import { greatest, numeral, orBlank, percent, sum } from "./format.js";
import { crossCounts, setFilter, state } from "./state.js";
import { choice, nodeLink, note, nothingSelected, paged, userText, viewHeading } from "./widgets.js";

const MOST_COLUMNS = 100;
const MOST_UPRIGHT = 6;

/** The rows that are not empty, and the codes that occur in them, commonest first. */
function crossTable(facet) {
  const { slot } = valueFilter(facet);
  const all = crossCounts(facet.counts, facet.values.length, (point) => facet.codes[point], slot);
  const rows = all.map((row) => ({ ...row, total: sum(row.counts) })).filter(({ total }) => total);
  const totals = facet.values.map((_, code) => sum(rows.map(({ counts }) => counts[code])));
  const codes = [...totals.keys()].filter((code) => totals[code]).sort((a, b) => totals[b] - totals[a]);
  return { rows: rows.sort((a, b) => b.total - a.total), totals, codes };
}

function heatTable(facet, { rows, totals, codes }, asShares) {
  if (!rows.length) return nothingSelected();
  const shown = codes.slice(0, MOST_COLUMNS);
  function tableRow({ cluster, counts, total }, isShaded = true) {
    function cell(code) {
      const [count, share, value] = [counts[code], counts[code] / total, facet.values[code]];
      if (!count) return html("td");
      const title = `${cluster.label}, ${orBlank(value)}: ${numeral(count)} (${percent(share)})`;
      const onclick = () => setFilter(valueFilter(facet, value), cluster);
      const button = html(
        "button",
        { onclick, title, "data-key": `${cluster.key} ${code}` },
        asShares ? percent(share) : numeral(count),
      );
      return html(isShaded && share > 0.7 ? "td.strong" : "td", { style: { "--share": isShaded ? share : 0 } }, button);
    }
    return html(
      "tr",
      html("th", { scope: "row" }, nodeLink(cluster)),
      shown.map(cell),
      html("td.figure", numeral(total)),
    );
  }
  const head = (code) => html("th", { scope: "col", title: facet.values[code] }, userText(orBlank(facet.values[code])));
  const [body, more] = paged(html("tbody"), rows, (row) => tableRow(row), 80);
  const table = html(
    shown.length > MOST_UPRIGHT ? "table.heat.turned" : "table.heat",
    html("thead", html("tr", html("td"), shown.map(head), html("th", { scope: "col" }, userText("Total")))),
    body,
    rows.length > 1 && html("tfoot", tableRow({ cluster: state.node, counts: totals, total: sum(totals) }, false)),
  );
  const cut = codes.length > shown.length && note(`These are the ${shown.length} commonest of ${codes.length} values.`);
  return [html("div.scroller", table), more, cut];
}

export function breakdownView() {
  const facets = report.facets.filter((_, at) => at !== report.truth);
  const [facet, facetMenu] = choice("Column", facets, ({ column }) => column);
  const [measure, measureMenu] = choice("Show", ["counts", "shares"]);
  const explanation = "A stronger cell is a larger share of its cluster. Click one to see its documents.";
  return [
    viewHeading(`Breakdown: ${facet.column}`, explanation, facetMenu, measureMenu),
    heatTable(facet, crossTable(facet), measure === "shares"),
  ];
}

export function confusionView() {
  const facet = report.facets[report.truth];
  const table = crossTable(facet);
  const classes = table.codes.filter((code) => facet.values[code]);
  const known = ({ counts }) => classes.map((code) => counts[code]);
  const mainClass = (row) => known(row).indexOf(greatest(known(row)));
  // Rows follow their commonest class, so that agreement shows as a diagonal.
  const ranks = new Map(table.rows.map((row) => [row, mainClass(row)]));
  table.rows.sort((a, b) => ranks.get(a) - ranks.get(b));
  const purity = sum(table.rows.map((row) => greatest(known(row)))) / sum(classes.map((code) => table.totals[code]));
  const explanation = classes.length && `${percent(purity)} of documents are in the commonest class of their cluster.`;
  return [viewHeading("Clusters against true classes", explanation), heatTable(facet, table, false)];
}
