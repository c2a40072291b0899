// The topics of PLSA or LDA, and how documents mix them.

import { clusters, isCluster, report } from "./data.js";
import { html } from "./dom.js";
import { finePercent, percent } from "./format.js";
import { tinted } from "./places.js";
import { selection, state } from "./state.js";
import { barList, meter, nodeLink, nothingSelected, paged, viewHeading } from "./widgets.js";

const topicCluster = (topic) => clusters.get(report.topics.clusters[topic]);
const topicLink = (topic) => (topicCluster(topic) ? nodeLink(topicCluster(topic)) : html("span", `Topic ${topic + 1}`));

export function topicShareList(point) {
  const row = (topic, rank) => {
    const share = report.topics.shares[point][rank] / 100;
    const style = tinted(topicCluster(topic)?.hue);
    return share && html("li", { style }, topicLink(topic), meter(share), html("span.figure", percent(share)));
  };
  return html("ul.bars.roomy", report.topics.leading[point].map(row));
}

/** Each topic's mean share of the selected documents, largest first. */
function meanShares() {
  const { words, leading, shares } = report.topics;
  const means = words.map((_, topic) => ({ topic, share: 0 }));
  for (const point of selection.points) {
    for (const [rank, topic] of leading[point].entries()) {
      means[topic].share += shares[point][rank] / 100 / selection.points.length;
    }
  }
  return means.filter(({ share }) => share).sort((a, b) => b.share - a.share);
}

function topicCard({ topic, share }) {
  const words = barList(report.topics.words[topic], topicCluster(topic)?.hue, finePercent);
  return html("div.card", html("h4", topicLink(topic), html("span.figure", percent(share))), words);
}

export function topicsView() {
  const means = meanShares();
  const whose = isCluster(state.node) ? "this cluster's" : "the selected";
  const explanation = `Each topic's mean share of ${whose} documents, counting a document's five largest, and its most telling words.`;
  const segment = ({ topic, share }) =>
    html("span", {
      title: topicCluster(topic)?.label,
      style: { ...tinted(topicCluster(topic)?.hue), flex: 100 * share },
    });
  const cards = means.length ? paged(html("div.cards"), means, topicCard, 24) : nothingSelected();
  return [viewHeading("Topics", explanation), html("div.mixture", means.map(segment)), cards];
}
