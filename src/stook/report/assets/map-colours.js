// What the dots' colours stand for: clusters, or the values of a column.

import { clusterAt, everyPoint, report } from "./data.js";
import { html } from "./dom.js";
import { valueFilter } from "./filters.js";
import { orBlank } from "./format.js";
import { pixelOf } from "./map-dots.js";
import { HUES } from "./places.js";
import { setFilter } from "./state.js";
import { choice, swatch, userText } from "./widgets.js";

function legendOf(facet) {
  const item = (value, hue) =>
    html("button.link", { onclick: () => setFilter(valueFilter(facet, value)) }, swatch(hue), userText(orBlank(value)));
  const others = facet.values.length > HUES && html("span.link", swatch(HUES), "others");
  return html("div.legend", facet.values.slice(0, HUES).map(item), others);
}

/** Each point's pixel, with the menu and legend that explain them. */
export function colouring() {
  const [facet, menu] = choice("Colour", [null, ...report.facets], (each) => (each ? `by ${each.column}` : "clusters"));
  const palette = Array.from({ length: HUES + 1 }, (_, hue) => pixelOf(`--hue-${hue < HUES ? hue : "other"}`));
  const hueAt = facet ? (point) => Math.min(facet.codes[point], HUES) : (point) => clusterAt(point).hue;
  const colours = Int32Array.from(everyPoint, (point) => palette[hueAt(point)]);
  return { colours, isByCluster: !facet, key: [menu, facet && legendOf(facet)] };
}
