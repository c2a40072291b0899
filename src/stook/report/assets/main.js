import { isLive } from "./data.js";
import { byId } from "./dom.js";
import { mountFilterBar } from "./filter-menu.js";
import { mountHeader } from "./header.js";
import { restorePlace } from "./live.js";
import { mountMap } from "./map.js";
import { mountOutline } from "./outline.js";
import { mountPanel } from "./panel.js";
import { state, update } from "./state.js";
import { mountViews } from "./views.js";

/** Lets go of the narrowest thing that is chosen. */
function stepBack() {
  if (state.point !== null) update({ point: null });
  else if (state.query) update({ query: "", hits: [] });
  else if (state.filters.length) update({ filters: state.filters.slice(0, -1) });
  else if (state.node.parent) update({ node: state.node.parent });
}

addEventListener("keydown", (event) => {
  if (event.target.matches("input, select") || document.querySelector("dialog, :popover-open")) return;
  if (event.key === "Escape") stepBack();
  if (event.key === "/") {
    event.preventDefault();
    byId("search").focus();
  }
});

byId("opening").remove();
byId("app").hidden = false;
mountHeader();
mountFilterBar();
mountOutline();
mountViews();
mountPanel();
mountMap();
if (isLive) restorePlace();
