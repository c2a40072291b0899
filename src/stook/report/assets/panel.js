// The panel beside the view, which describes whatever is chosen.

import { ancestors, isLive, root } from "./data.js";
import { byId, fill, html } from "./dom.js";
import { complain, fetchDocument } from "./live.js";
import { documentPanel } from "./panel-document.js";
import { nodePanel } from "./panel-node.js";
import { overviewPanel } from "./panel-overview.js";
import { openNode, SELECTORS, selection, state, watch } from "./state.js";
import { icon, userText } from "./widgets.js";

function breadcrumbs(trail) {
  const crumb = (node) => {
    const label = node === root && selection.isFiltered ? "All matches" : node.label;
    return [html("button.link", { onclick: () => openNode(node) }, userText(label)), icon("chevron")];
  };
  return trail.length && html("div.crumbs", trail.map(crumb));
}

function panelContent() {
  const { node, point } = state;
  if (point !== null) return [breadcrumbs([...new Set([root, node])]), documentPanel(point)];
  if (node === root && !selection.isFiltered) return overviewPanel();
  return [breadcrumbs(ancestors(node)), nodePanel(node)];
}

export function mountPanel() {
  const panel = byId("panel");
  watch([...SELECTORS, "point", "fetched"], () => {
    fill(panel, panelContent());
    panel.scrollTop = 0;
  });
  if (isLive) watch(["point"], () => fetchDocument().catch(complain));
  // On a narrow screen the panel lies below the map, and may be out of sight.
  watch(["point"], () => {
    const { top } = panel.getBoundingClientRect();
    if (state.point !== null && (top < 0 || top > innerHeight - 160)) scrollBy(0, top - innerHeight / 2);
  });
}
