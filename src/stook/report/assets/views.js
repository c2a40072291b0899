// The tabs. Each view is offered only if the report has something for it to show.

import { report } from "./data.js";
import { byId, fill, html } from "./dom.js";
import { SELECTORS, state, update, watch } from "./state.js";
import { breakdownView, confusionView } from "./view-breakdown.js";
import { dendrogramView } from "./view-dendrogram.js";
import { duplicatesView } from "./view-duplicates.js";
import { servicesView } from "./view-services.js";
import { symbolicView } from "./view-symbolic.js";
import { topicsView } from "./view-topics.js";
import { trendsView } from "./view-trends.js";

const VIEWS = {
  Dendrogram: report.dendrogram && dendrogramView,
  Topics: report.topics && topicsView,
  Sections: report.symbolic && symbolicView,
  Services: report.services && servicesView,
  Trends: report.timelines.length && trendsView,
  Breakdown: report.facets.some((_, at) => at !== report.truth) && breakdownView,
  Confusion: report.truth !== null && confusionView,
  Duplicates: report.repeats.length && duplicatesView,
};
const TABS = ["Map", ...Object.keys(VIEWS).filter((name) => VIEWS[name])];
const currentTab = () => (TABS.includes(state.view) ? state.view : "Map");

function onTabKey({ key }) {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (!step) return;
  update({ view: TABS.at((TABS.indexOf(currentTab()) + step) % TABS.length) });
  byId("tabs").querySelector('[aria-selected="true"]').focus();
}

function tab(view) {
  const isCurrent = view === currentTab();
  const attributes = { role: "tab", "aria-selected": isCurrent, tabindex: isCurrent ? 0 : -1, "data-key": view };
  return html("button", { ...attributes, onclick: () => update({ view }), onkeydown: onTabKey }, view);
}

export function mountViews() {
  const [map, view] = [byId("map"), byId("view")];
  watch(["view"], () => {
    fill(byId("tabs"), TABS.map(tab));
    map.hidden = currentTab() !== "Map";
    view.hidden = !map.hidden;
    view.ariaLabel = currentTab();
    view.scrollTop = 0;
  });
  watch([...SELECTORS, "view", "choices"], () => fill(view, map.hidden && VIEWS[currentTab()]()));
}
