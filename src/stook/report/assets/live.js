// Under `stook serve`: calls to the server, and keeping the reader's place across the reload that follows an edit.

import { documents, nodes, pointNamed, root } from "./data.js";
import { html } from "./dom.js";
import { camera, moveCamera } from "./map-camera.js";
import { state, update } from "./state.js";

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
  const place = { key: node.key, id: documents.ids[point], aim: edit.action === "rename" && { x, y, zoom } };
  history.replaceState({ kept: { view, query, choices, theme, filters }, ...place }, "");
  location.reload();
}

export function restorePlace() {
  if (!history.state?.kept) return;
  const { kept, key, id, aim } = history.state;
  history.replaceState(null, "");
  update({ ...kept, node: nodes.find((node) => node.key === key) ?? root });
  if (aim) moveCamera(aim);
  if (pointNamed(id) >= 0) update({ point: pointNamed(id) });
}
