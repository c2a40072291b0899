// The panel for a cluster, a group of clusters, or the results of a search.

import { clusters, documents, isCluster, isLive, isWithin, pointNamed, root, shortened } from "./data.js";
import { html } from "./dom.js";
import { moveButton, nodeEditButtons } from "./edits.js";
import { counted, percent } from "./format.js";
import { clusterBriefs } from "./panel-overview.js";
import { openNode, openPoint, selection, state, update } from "./state.js";
import { repeatCard, selectedRepeats } from "./view-duplicates.js";
import { entry, nodeLink, note, nothingSelected, paged, pointList, section, swatch, userText } from "./widgets.js";

const BORDERLINE = 5;

function keywordChips({ keywords }) {
  const chip = (word) => {
    const onclick = () => update({ query: word.includes(" ") ? `"${word}"` : word, hits: [] });
    return html("button.chip", { onclick, title: "Search for this" }, userText(word));
  };
  return html("div.row", keywords.map(chip));
}

function relatedClusters({ related }) {
  const item = ([id, cosine]) => html("li", nodeLink(clusters.get(id), html("span.figure", cosine.toFixed(2))));
  return related.length && section("Related clusters", html("ul.links", related.map(item)));
}

function clusterSections(cluster) {
  const doubtful = cluster.points
    .filter((point) => !cluster.typical.includes(point))
    .sort((a, b) => documents.confidences[a] - documents.confidences[b]);
  const confidenceAt = (point) => `${documents.confidences[point]}%`;
  const repeats = selectedRepeats();
  return [
    cluster.typical.length && section("Typical", pointList(cluster.typical, 5)),
    doubtful.length && section("Borderline, by confidence", pointList(doubtful.slice(0, BORDERLINE), 5, confidenceAt)),
    relatedClusters(cluster),
    repeats.length && section("Duplicates", paged(html("div.repeats"), repeats, repeatCard, 2)),
    section("Documents", pointList(selection.points, 10)),
  ];
}

/** What the server found, which may lie outside the page's sample. Filters can only judge what is on the page. */
function serverHits() {
  const chosen = new Set(selection.points);
  const hits = state.hits
    .map((hit) => ({ ...hit, point: pointNamed(hit.id), home: clusters.get(hit.cluster) ?? root }))
    .filter(({ point, home }) => (point < 0 ? !state.filters.length && isWithin(home, state.node) : chosen.has(point)));
  const item = ({ id, point, home, snippet }) =>
    entry({
      title: documents.titles[point] || snippet || id,
      text: documents.titles[point] && documents.texts[point],
      hue: home.hue,
      aside: point < 0 && id,
      onclick: () => (point < 0 ? openNode(home) : openPoint(point)),
    });
  return hits.length && section("Best matches in the whole collection", paged(html("ul.entries"), hits, item, 8));
}

function matchSections() {
  const { points } = selection;
  const caveat = state.query && shortened.size && !isLive && note("Only the opening of a long text is searched.");
  const title = `${counted(points.length, "document")} on this page`;
  return [serverHits(), points.length ? section(title, pointList(points, 30)) : nothingSelected(), caveat];
}

export function nodePanel(node) {
  const figures = [
    counted(node.size, "document"),
    `${percent(node.size / root.size)} of all`,
    isCluster(node) ? `cluster ${node.id}` : counted(node.leaves.length, "cluster"),
    typeof node.stability === "number" && `stability ${node.stability.toFixed(2)}`,
  ];
  const canMove = selection.isFiltered && selection.points.length;
  const contents = () => (isCluster(node) ? clusterSections(node) : section("Clusters", clusterBriefs(node)));
  return [
    html("h2", isCluster(node) && swatch(node.hue), userText(node === root ? "Matches" : node.label)),
    node !== root && note(figures.filter(Boolean).join(" · ")),
    isCluster(node) && keywordChips(node),
    isLive && html("div.row", nodeEditButtons(node), canMove && moveButton(selection.points)),
    selection.isFiltered ? matchSections() : contents(),
  ];
}
