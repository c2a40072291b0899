// The menu that sets filters, and the bar that shows those in force.

import { everyPoint, isSample, report, root, timelineName } from "./data.js";
import { byId, fill, html } from "./dom.js";
import { doubtFilter, filterLabel, periodFilter, valueFilter } from "./filters.js";
import { counted, dayOf, isoDate, numeral, orBlank } from "./format.js";
import { dropFilter, filterIn, openNode, SELECTORS, selection, setFilter, state, update, watch } from "./state.js";
import { dropdown, icon, userText } from "./widgets.js";

function filterDropdown(label, filters, nameOf) {
  const { slot } = filters[0];
  const current = filterIn(slot) && filterLabel(filterIn(slot));
  const chosen = filters.findIndex((each) => filterLabel(each) === current);
  const onchoose = (at) => (at ? setFilter(filters[at - 1]) : dropFilter(slot));
  return dropdown(label, ["Any", ...filters.map(nameOf)], chosen + 1, onchoose);
}

function periodFields(timeline) {
  const { bounds } = timeline.calendars[0];
  const current = filterIn("period")?.column === timelineName(timeline) && filterIn("period");
  const ends = current ? [current.first, current.last] : [bounds[0], bounds.at(-1) - 1];
  function onchange() {
    const days = inputs.map(({ value }) => dayOf(value));
    if (days.every(Number.isFinite)) setFilter(periodFilter(timeline, ...days));
  }
  const inputs = ends.map((day) => html("input", { type: "date", value: isoDate(day), onchange }));
  return inputs.map((input, at) =>
    html("label.field", html("span", at ? "to" : `${timelineName(timeline)} from`), input),
  );
}

function filterFields() {
  const facetDropdown = (facet) => {
    const filters = facet.values.toSorted().map((value) => valueFilter(facet, value));
    return filterDropdown(facet.column, filters, ({ value }) => orBlank(value));
  };
  const doubts = filterDropdown("Confidence", [75, 50, 25, 10].map(doubtFilter), ({ below }) => `Below ${below}%`);
  return [report.facets.map(facetDropdown), report.timelines.map(periodFields), doubts];
}

export function filterMenu() {
  const onbeforetoggle = ({ newState }) => newState === "open" && fill(menu, filterFields());
  const menu = html("div", { id: "filter-menu", popover: "", onbeforetoggle });
  const attributes = { popovertarget: "filter-menu", "aria-label": "Filter" };
  return [html("button.button", attributes, icon("filter"), html("span", "Filter")), menu];
}

function drawFilterBar() {
  const chip = (label, onclick) =>
    html("button.chip", { onclick, "aria-label": `Remove: ${label}` }, userText(label), icon("close"));
  const chips = [
    state.node !== root && chip(state.node.label, () => openNode(root)),
    state.query && chip(`“${state.query}”`, () => update({ query: "", hits: [] })),
    ...state.filters.map((filter) => chip(filterLabel(filter), () => dropFilter(filter.slot))),
  ].filter(Boolean);
  const clear = () => update({ node: root, point: null, query: "", hits: [], filters: [] });
  const whole =
    isSample && selection.isFiltered ? `a sample of ${numeral(everyPoint.length)}` : counted(root.size, "document");
  const tally = html("span.tally", html("strong", numeral(selection.counts.get(state.node))), ` of ${whole}`);
  const advice = html("span.tally", "Choose a cluster, search or filter to narrow every view.");
  fill(
    byId("filters"),
    chips.length ? [tally, chips] : advice,
    chips.length > 1 && html("button.more", { onclick: clear }, "Clear all"),
  );
}

export const mountFilterBar = () => watch(SELECTORS, drawFilterBar);
