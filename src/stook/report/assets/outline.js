// The clusters by size, as a tree from coarse to fine or as one list.

import { ancestors, bySize, isCluster, nodes, root } from "./data.js";
import { byId, fill, html } from "./dom.js";
import { greatest, numeral } from "./format.js";
import { tinted } from "./places.js";
import { choose, openNode, SELECTORS, selection, state, watch } from "./state.js";
import { icon, swatch, userText } from "./widgets.js";

const ROWS_AT_FIRST = 24;
const MOST_SEGMENTS = 60;

/** The largest groups, for as long as their children fit. A parent is larger than its child, so it comes first. */
function unfoldedAtFirst() {
  const groups = nodes.filter((node) => !isCluster(node)).sort(bySize);
  let rows = 0;
  return groups.filter((group) => {
    rows += group.children.length;
    return rows <= ROWS_AT_FIRST || nodes.length <= 1.5 * ROWS_AT_FIRST;
  });
}

const unfolded = new Set(unfoldedAtFirst());

const isFlat = () => state.choices.outline === "By size" || root.children.every(isCluster);
const isOpen = (node) => !isCluster(node) && unfolded.has(node);
const unfoldedBelow = (node) => node.children.flatMap((each) => [each, ...(isOpen(each) ? unfoldedBelow(each) : [])]);

function toggle(group) {
  if (!unfolded.delete(group)) unfolded.add(group);
  drawOutline();
}

function sizeBar(node, full) {
  const segment = (part) =>
    html("span", { style: { ...tinted(part.hue), width: `${(100 * selection.counts.get(part)) / full}%` } });
  return html("span.size", (node.leaves.length > MOST_SEGMENTS ? node.children : node.leaves).map(segment));
}

function onOutlineKey(event, node) {
  const row = event.currentTarget;
  const actions = {
    ArrowDown: () => row.nextSibling?.focus(),
    ArrowUp: () => row.previousSibling?.focus(),
    ArrowRight: () => !isCluster(node) && !isOpen(node) && toggle(node),
    ArrowLeft: () => isOpen(node) && toggle(node),
    Home: () => row.parentNode.firstChild.focus(),
    End: () => row.parentNode.lastChild.focus(),
    Enter: () => row.click(),
    " ": () => row.click(),
  };
  if (!(event.key in actions)) return;
  event.preventDefault();
  actions[event.key]();
}

function outlineRow(node, level, full, isTabStop) {
  const count = selection.counts.get(node);
  const attributes = {
    role: "treeitem",
    tabindex: isTabStop ? 0 : -1,
    title: node.label,
    style: { "--level": level - 1 },
    "aria-level": level,
    "aria-selected": node === state.node,
    "aria-expanded": isCluster(node) ? null : isOpen(node),
    "data-key": node.key,
    onkeydown: (event) => onOutlineKey(event, node),
    onclick({ target }) {
      if (target.closest(".fold")) toggle(node);
      else openNode(node === state.node ? root : node);
    },
  };
  const lead = isCluster(node) ? swatch(node.hue) : html("span.fold", icon("chevron"));
  const figure = html("span.figure", numeral(count));
  const bar = !isOpen(node) && sizeBar(node, full);
  return html(count ? "li" : "li.vacant", attributes, lead, userText(node.label), figure, bar);
}

function arrangementButton(name) {
  const attributes = { onclick: () => choose("outline", name), "data-key": name };
  return html("button", { ...attributes, "aria-pressed": isFlat() === (name === "By size") }, name);
}

function drawOutline() {
  const byCount = (a, b) => selection.counts.get(b) - selection.counts.get(a) || bySize(a, b);
  const rows = isFlat() ? root.leaves.toSorted(byCount) : unfoldedBelow(root);
  const full = greatest(rows.filter((node) => !isOpen(node)).map((node) => selection.counts.get(node))) || 1;
  const tabStop = rows.includes(state.node) ? state.node : rows[0];
  const items = rows.map((node) => outlineRow(node, isFlat() ? 1 : ancestors(node).length, full, node === tabStop));
  const arrangements =
    !root.children.every(isCluster) && html("div.switch", ["Tree", "By size"].map(arrangementButton));
  fill(
    byId("outline"),
    html("div.top", html("h2", "Clusters"), arrangements),
    html("ul", { role: "tree", "aria-label": "Clusters" }, items),
  );
}

export function mountOutline() {
  watch(["node"], () => {
    for (const node of [...ancestors(state.node), state.node]) unfolded.add(node);
  });
  watch([...SELECTORS, "choices"], drawOutline);
  watch(["node"], () => {
    const [list, row] = [byId("outline"), byId("outline").querySelector('[aria-selected="true"]')];
    const top = row ? row.offsetTop - list.scrollTop : 50;
    if (top < 40 || top > list.clientHeight - 40) list.scrollTop += top - list.clientHeight / 2;
  });
}
