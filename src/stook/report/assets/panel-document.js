// The panel for one document: its text, and why it is where it is.

import { clusterAt, clusters, documents, isDated, isLive, report, shortened, timelineName } from "./data.js";
import { html } from "./dom.js";
import { moveButton } from "./edits.js";
import { periodName } from "./format.js";
import { facts } from "./panel-overview.js";
import { highlighted, termsOf } from "./search.js";
import { state } from "./state.js";
import { topicShareList } from "./view-topics.js";
import { barList, nodeLink, note, pointList, section, userText } from "./widgets.js";

const LONG_TEXT = 700;

function documentFacts(point) {
  const second = clusters.get(documents.seconds[point]);
  return facts([
    ["Cluster", nodeLink(clusterAt(point))],
    ["Confidence", `${documents.confidences[point]}%`],
    ["Second choice", second && nodeLink(second)],
    ["Id", documents.ids[point]],
    ["Takes", report.services?.inputs[point].join(", ")],
    ["Gives", report.services?.outputs[point].join(", ")],
    ...report.timelines.map((each) => [timelineName(each), isDated(each.days[point]) && periodName(each.days[point])]),
    ...report.facets.map(({ column, values, codes }) => [column, values[codes[point]]]),
  ]);
}

function decidingWords(point, words) {
  if (words?.length === 0) return null;
  const advice = () => note("They are not on this page. ", html("code", "stook show OUT --doc ID"), " gives them.");
  return section("Words that placed it", words ? barList(words, clusterAt(point).hue) : advice());
}

export function documentPanel(point) {
  const held = { text: documents.texts[point], words: documents.words[point], isCut: shortened.has(point) };
  const { text, words, isCut } = state.fetched?.point === point ? state.fetched : held;
  const title = documents.titles[point];
  const terms = state.query ? termsOf(state.query) : (words ?? []).map(([word]) => word);
  const marked = (some) => highlighted(some, terms, !state.query);
  const repeats = report.repeats.filter(({ points }) => points.includes(point)).flatMap(({ points }) => points);
  const twins = [...new Set(repeats)].filter((other) => other !== point);
  const body = [marked(text.replace(/\n\s*\n\s*\n/g, "\n\n")), isCut && "…"];
  return [
    html("h2", userText(title ? marked(title) : "Document")),
    text && html("p.body", { dir: "auto", tabindex: text.length > LONG_TEXT ? 0 : null }, body),
    isCut && note("This is only the opening of the text."),
    documentFacts(point),
    isLive && html("div.row", moveButton([point])),
    decidingWords(point, words),
    report.topics && section("Topic shares", topicShareList(point)),
    twins.length &&
      section(
        "Duplicates",
        pointList(twins, 5, (other) => documents.ids[other]),
      ),
  ];
}
