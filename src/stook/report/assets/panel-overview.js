// The panel at first: what was read, and the largest clusters in brief.

import { bySize, everyPoint, isSample, root, shortened, summary, titleAt } from "./data.js";
import { html } from "./dom.js";
import { capitalised, counted, numeral, percent, sum } from "./format.js";
import { nodeLink, note, paged, section, userText } from "./widgets.js";

/** Rows of a name and a value. Those with no value are left out. */
export function facts(pairs) {
  const row = ([name, value]) => value && [html("dt", userText(name)), html("dd", value)];
  return html("dl", pairs.map(row));
}

function disclosure(title, lines) {
  return (
    lines.length &&
    html(
      "details",
      html("summary", title),
      html(
        "ul",
        lines.map((line) => html("li", line)),
      ),
    )
  );
}

function clusterBrief(cluster) {
  const [typical] = cluster.typical;
  return html(
    "li",
    nodeLink(cluster, html("span.figure", percent(cluster.size / root.size))),
    html("p.keywords", { dir: "auto" }, cluster.keywords.slice(0, 6).join(" · ")),
    typical !== undefined && html("p.quote", { dir: "auto" }, `“${titleAt(typical)}”`),
  );
}

export function clusterBriefs(node) {
  return paged(html("ul.briefs"), node.leaves.toSorted(bySize), clusterBrief, 6);
}

function whatWasRead() {
  const skipped = Object.entries(summary.skipped);
  const tile = ([name, count]) => html(count ? "div" : "div.none", html("strong", numeral(count)), name);
  const { clustered, empty, unreadable, problems } = summary;
  const tiles = Object.entries({ clustered, empty, unreadable, skipped: sum(skipped.map(([, count]) => count)) });
  const which = problems.length < empty + unreadable ? `The first ${problems.length} records` : "Records";
  return [
    html("div.tiles", tiles.map(tile)),
    facts([
      ["Text from", summary.textColumns.join(", ")],
      ["Language", summary.languages.map(capitalised).join(", ")],
      ["Method", summary.method === "auto" ? "default" : summary.method],
      ["Skipped", skipped.map(([kind, count]) => `${kind}: ${numeral(count)}`).join(", ")],
    ]),
    isSample &&
      note(
        `This page holds a fair sample of ${counted(everyPoint.length, "document")}. `,
        "Counts are of the whole collection until you search or filter. assignments.csv has every record.",
      ),
    shortened.size && note(`The page holds only the opening of ${counted(shortened.size, "longer text")}.`),
    disclosure(
      `${which} without a cluster`,
      problems.map(([id, reason]) => [userText(id), `: ${reason}`]),
    ),
    disclosure(counted(summary.notes.length, "note"), summary.notes),
    disclosure(counted(summary.changes.length, "change"), summary.changes),
  ];
}

export function overviewPanel() {
  return [html("h2", "What was read"), whatWasRead(), section("Largest clusters", clusterBriefs(root))];
}
