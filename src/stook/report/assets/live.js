// Under `stook serve`: calls to the server, and keeping the reader's place across the reload that follows an edit.

import { ancestors, documents, nodes, pointNamed, root, shortened } from "./data.js";
import { html } from "./dom.js";
import { camera, moveCamera } from "./map-camera.js";
import { openPoint, state, update } from "./state.js";

const HITS = 30;

async function askServer(path, options) {
  const response = await fetch(path, options).catch(() => {
    throw new Error("The server does not answer. Is stook serve still running?");
  });
  const body = await response.json().catch(() => ({}));
  if (response.ok) return body;
  throw new Error(typeof body.detail === "string" ? body.detail : `The server answered ${response.status}.`);
}

export function complain({ message }) {
  document.querySelector(".toast")?.remove();
  const toast = html(
    "div.toast",
    { role: "alert" },
    message,
    html("button", { onclick: () => toast.remove() }, "Close"),
  );
  document.body.append(toast);
}

export async function searchServer() {
  const { query } = state;
  if (!query) return;
  const { hits } = await askServer(`api/search?${new URLSearchParams({ q: query, top: HITS })}`);
  if (query === state.query) update({ hits });
}

/** The page may lack the end of a text, or the words that placed it. */
export async function fetchDocument() {
  const { point } = state;
  if (point === null || (documents.words[point] && !shortened.has(point))) return;
  const { text, words } = await askServer(`api/documents/${encodeURIComponent(documents.ids[point])}`);
  const title = documents.titles[point];
  const body = text.startsWith(title) ? text.slice(title.length).trim() : text;
  if (point === state.point) update({ fetched: { point, text: body, words: Object.entries(words) } });
}

export async function sendEdit(edit) {
  document.body.inert = true;
  try {
    const headers = { "Content-Type": "application/json" };
    await askServer("api/edits", { method: "POST", headers, body: JSON.stringify(edit) });
  } finally {
    document.body.inert = false;
  }
  const { view, query, choices, theme, node, point } = state;
  // An edit can redraw the map, and then an area would hold other documents.
  const filters = state.filters.filter(({ kind }) => kind !== "area");
  const { x, y, zoom } = camera;
  // If the node is gone, the nearest group that held it stands in.
  const keys = [node, ...ancestors(node).reverse()].map(({ key }) => key);
  const place = { keys, id: documents.ids[point], aim: edit.action === "rename" && { x, y, zoom } };
  history.replaceState({ kept: { view, query, choices, theme, filters }, ...place }, "");
  location.reload();
}

export function restorePlace() {
  if (!history.state?.kept) return;
  const { kept, keys, id, aim } = history.state;
  history.replaceState(null, "");
  const found = keys.flatMap((key) => nodes.filter((node) => node.key === key));
  update({ ...kept, node: found[0] ?? root });
  if (aim) moveCamera(aim);
  if (pointNamed(id) >= 0) openPoint(pointNamed(id));
}
