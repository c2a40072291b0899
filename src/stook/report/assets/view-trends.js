// Each cluster over calendar periods.

import { report, timelineName } from "./data.js";
import { html, svg } from "./dom.js";
import { periodFilter } from "./filters.js";
import { clamp, counted, greatest, numeral, percent, periodName, sum } from "./format.js";
import { tinted } from "./places.js";
import { crossCounts, filterIn, setFilter, state } from "./state.js";
import { showTooltip } from "./tooltip.js";
import { choice, nodeLink, note, nothingSelected, paged, viewHeading } from "./widgets.js";

const MOST_PERIODS_AT_FIRST = 48;
const TICKS = 4;

function periodOf(bounds, day) {
  let [low, high] = [-1, bounds.length - 1];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (bounds[middle] <= day) low = middle;
    else high = middle;
  }
  return low;
}

function columnChart({ timeline, bounds, unit, totals }, node, counts, heights) {
  const period = filterIn("period")?.column === timelineName(timeline) && filterIn("period");
  const isInside = (at) => !period || (bounds[at + 1] > period.first && bounds[at] <= period.last);
  const columns = (inside) =>
    heights.map((height, at) => (isInside(at) === inside ? `M${at + 0.08} 1v${-height}h.84V1z` : "")).join("");
  function pointedAt({ clientX, currentTarget }) {
    const { left, width } = currentTarget.getBoundingClientRect();
    return clamp(Math.floor(((clientX - left) / width) * counts.length), 0, counts.length - 1);
  }
  const nameAt = (at) => `${unit === "week" ? "Week of " : ""}${periodName(bounds[at], unit)}`;
  const attributes = {
    viewBox: `0 0 ${counts.length} 1`,
    preserveAspectRatio: "none",
    style: tinted(node.hue),
    role: "img",
    "aria-label": `Most in ${nameAt(counts.indexOf(greatest(counts)))}: ${counted(greatest(counts), "document")}`,
    onpointermove(event) {
      const at = pointedAt(event);
      const share = counts !== totals && totals[at] && `, ${percent(counts[at] / totals[at])} of the ${unit}`;
      showTooltip(event, html("strong", nameAt(at)), html("p", counted(counts[at], "document"), share));
    },
    onclick(event) {
      const at = pointedAt(event);
      setFilter(periodFilter(timeline, bounds[at], bounds[at + 1] - 1));
    },
  };
  return svg("svg.columns", attributes, svg("path", { d: columns(true) }), svg("path.faint", { d: columns(false) }));
}

function timeAxis({ bounds, unit, totals }) {
  const step = Math.ceil(totals.length / TICKS);
  const tick = (_, at) =>
    at % step === 0 &&
    html("span", { style: { left: `${(100 * at) / totals.length}%` } }, periodName(bounds[at], unit));
  return html("div.trend.axis", html("span"), html("div", totals.map(tick)));
}

export function trendsView() {
  const [timeline, timelineMenu] = choice("Date", report.timelines, timelineName);
  const { calendars, days, undated, order } = timeline;
  const readable = calendars.find(({ bounds }) => bounds.length <= MOST_PERIODS_AT_FIRST) ?? calendars.at(-1);
  const [{ unit, bounds, counts: exact }, unitMenu] = choice("By", calendars, (each) => each.unit, readable);
  const [measure, measureMenu] = choice("Show", ["counts", "shares"]);

  const all = crossCounts(exact, bounds.length - 1, (point) => periodOf(bounds, days[point]), "period");
  const rows = all.filter(({ counts }) => sum(counts)).sort((a, b) => sum(b.counts) - sum(a.counts));
  const totals = bounds.slice(1).map((_, at) => sum(rows.map(({ counts }) => counts[at])));
  const valuesOf = (counts) => (measure === "shares" ? counts.map((count, at) => count / (totals[at] || 1)) : counts);
  const peak = greatest(rows.map(({ counts }) => greatest(valuesOf(counts))));
  const chart = { timeline, bounds, unit, totals };
  function trendRow(node, counts, values, full) {
    const heights = values.map((value) => value / full);
    return html(
      "div.trend",
      nodeLink(node),
      columnChart(chart, node, counts, heights),
      html("span.figure", numeral(sum(counts))),
    );
  }
  const clusterRow = ({ cluster, counts }) => trendRow(cluster, counts, valuesOf(counts), peak);

  const scale = measure === "shares" ? `${percent(peak)} of a ${unit}` : `${numeral(peak)} a ${unit}`;
  const explanation = `The clusters share one scale, up to ${scale}. Click a period to filter by it.`;
  return [
    viewHeading(`Trends: ${timeline.column}`, rows.length && explanation, timelineMenu, unitMenu, measureMenu),
    order && note(`These dates can be read day first or month first. This is ${order}.`),
    rows.length
      ? [html("div.total", trendRow(state.node, totals, totals, greatest(totals))), timeAxis(chart)]
      : nothingSelected(),
    all.length > 1 && paged(html("div"), rows, clusterRow, 40),
    undated && note(`${counted(undated, "document")} in the collection had no date.`),
  ];
}
