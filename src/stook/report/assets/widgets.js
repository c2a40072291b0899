// Small parts that several views share.

import { clusterAt, documents, isCluster, titleAt } from "./data.js";
import { html, svg } from "./dom.js";
import { greatest, numeral, percent } from "./format.js";
import { tinted } from "./places.js";
import { highlighted, passage, termsOf } from "./search.js";
import { choose, openNode, openPoint, state } from "./state.js";

const ICONS = {
  chevron: "M6 4l4 4-4 4",
  close: "M4 4l8 8M12 4l-8 8",
  download: "M8 2v8M5 7l3 3 3-3M3 13h10",
  filter: "M2 4h12M4.5 8h7M7 12h2",
  fit: "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10",
  lasso: "M5 10.5C1 9 1.5 3 8 3s7 8 0 8c-2 0-3.5-1-3.5.5S6 13 5 14.5",
  minus: "M3 8h10",
  plus: "M3 8h10M8 3v10",
  theme: "M13.5 9.5a5.7 5.7 0 1 1-7-7 4.6 4.6 0 0 0 7 7z",
  undo: "M5.5 3l-3 3 3 3M2.5 6H10a3.5 3.5 0 0 1 0 7H7",
};

export const icon = (name) =>
  svg("svg.icon", { viewBox: "0 0 16 16", "aria-hidden": true }, svg("path", { d: ICONS[name] }));
export const swatch = (hue) => html("span.swatch", { style: tinted(hue) });
export const note = (...text) => html("p.note", text);
export const userText = (text) => html("bdi.text", text);
export const section = (title, ...content) => html("section", html("h3", title), content);

export function iconButton(name, label, onclick) {
  return html("button.square", { onclick, title: label, "aria-label": label }, icon(name));
}

export function nodeLink(node, ...after) {
  const attributes = { onclick: () => openNode(node), title: node.label, "data-key": node.key };
  return html("button.link", attributes, isCluster(node) && swatch(node.hue), userText(node.label), after);
}

export const meter = (share) => html("span.meter", html("span", { style: { width: `${100 * share}%` } }));

/** Bars for (name, value) pairs. The longest fills the width. */
export function barList(pairs, hue, show = percent) {
  const full = greatest(pairs.map(([, value]) => value)) || 1;
  const row = ([name, value]) => html("li", userText(name), meter(value / full), html("span.figure", show(value)));
  return html("ul.bars", { style: tinted(hue) }, pairs.map(row));
}

export function dropdown(label, options, chosen, onchoose) {
  const items = options.map((text, at) => html("option", { selected: at === chosen ? "" : null }, text));
  const onchange = ({ target }) => onchoose(target.selectedIndex);
  const select = html("select", { onchange, "aria-label": label, "data-key": label }, items);
  return html("label.field", html("span", label), select);
}

/** The option that is chosen under some name, and a menu to change it if there is a choice. */
export function choice(label, options, nameOf = String, initial = options[0]) {
  const chosen = options.find((each) => nameOf(each) === state.choices[label]) ?? initial;
  const names = options.map(nameOf);
  const menu = options.length > 1 && dropdown(label, names, options.indexOf(chosen), (at) => choose(label, names[at]));
  return [chosen, menu];
}

/** The first few items, and a button that adds more. */
export function paged(container, items, render, first, step = 30) {
  let shown = 0;
  const more = html("button.more", { onclick: () => extend(step)[0].querySelector("button")?.focus() });
  function extend(count) {
    const added = items.slice(shown, shown + count).map(render);
    container.append(...added);
    shown += count;
    more.hidden = shown >= items.length;
    more.textContent = `Show more (${numeral(items.length - shown)} left)`;
    return added;
  }
  extend(first);
  return [container, more];
}

export function entry({ title, text, hue, aside, onclick }) {
  const terms = termsOf(state.query);
  const heading = html("span.title", { dir: "auto" }, highlighted(title, terms));
  const snippet = text && html("span.snippet", { dir: "auto" }, highlighted(passage(text, terms), terms));
  return html("li", html("button.entry", { onclick }, swatch(hue), heading, html("span.figure", aside), snippet));
}

function pointEntry(point, aside) {
  const [title, text] = [documents.titles[point], documents.texts[point]];
  const wording = title ? { title, text } : { title: passage(text, termsOf(state.query)) || titleAt(point) };
  return entry({ ...wording, hue: clusterAt(point).hue, aside, onclick: () => openPoint(point) });
}

export function pointList(points, first, asideAt = () => "") {
  return paged(html("ul.entries"), points, (point) => pointEntry(point, asideAt(point)), first);
}

export function viewHeading(title, explanation, ...menus) {
  return html("div.heading", html("div", html("h2", title), note(explanation)), html("div.menus", menus));
}

export const nothingSelected = () => html("p.empty", "No documents match.");
