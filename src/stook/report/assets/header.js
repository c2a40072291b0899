// The headline, the search box and the buttons beside it.

import { clusters, isLive, summary } from "./data.js";
import { byId, fill, html } from "./dom.js";
import { downloadCsv } from "./export.js";
import { filterMenu } from "./filter-menu.js";
import { counted } from "./format.js";
import { complain, searchServer, sendEdit } from "./live.js";
import { selection, state, update, watch } from "./state.js";
import { icon, iconButton } from "./widgets.js";

const TYPING_PAUSE = 160; // milliseconds

function mountSearch() {
  const box = byId("search");
  let timer;
  box.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      if (box.value.trim() !== state.query) update({ query: box.value.trim(), hits: [], point: null });
    }, TYPING_PAUSE);
  });
  watch(["query"], () => {
    if (box.value.trim() !== state.query) box.value = state.query;
    if (isLive) searchServer().catch(complain);
  });
}

function themeButton() {
  const prefersDark = matchMedia("(prefers-color-scheme: dark)");
  const follow = () => update({ theme: prefersDark.matches ? "dark" : "light" });
  prefersDark.addEventListener("change", follow);
  follow();
  watch(["theme"], () => {
    document.documentElement.dataset.theme = state.theme;
  });
  const flip = () => update({ theme: state.theme === "dark" ? "light" : "dark" });
  return iconButton("theme", "Switch between light and dark", flip);
}

function headerButton(name, label, title, onclick) {
  return html("button.button", { onclick, title, "aria-label": label }, icon(name), html("span", label));
}

export function mountHeader() {
  const headline = `${counted(summary.clustered, "document")} in ${counted(clusters.size, "cluster")}`;
  document.title = `${headline} · Stook`;
  fill(byId("headline"), headline);
  const latest = isLive && summary.changes.at(-1);
  fill(
    byId("actions"),
    latest && headerButton("undo", "Undo", latest, () => sendEdit({ action: "undo" }).catch(complain)),
    filterMenu(),
    headerButton("download", "Export", "Download the selected documents as CSV", () => downloadCsv(selection.points)),
    themeButton(),
  );
  mountSearch();
}
