// The buttons and dialogs that rename, merge, split and move.

import { clusters, documents, isCluster, root } from "./data.js";
import { html } from "./dom.js";
import { counted } from "./format.js";
import { sendEdit } from "./live.js";

/** A button that asks one question, and sends the edit that `editOf` makes of the answer. */
function editButton(verb, question, fieldOf, editOf) {
  function ask() {
    const [field, problem] = [fieldOf(), html("p.problem", { role: "alert" })];
    const confirm = html("button.button.primary", verb);
    async function onsubmit(event) {
      event.preventDefault();
      confirm.disabled = true;
      await sendEdit(editOf(field?.value)).catch(({ message }) => {
        problem.textContent = message;
        confirm.disabled = false;
      });
    }
    const cancel = html("button.button", { type: "button", onclick: () => dialog.close() }, "Cancel");
    const form = html("form", { onsubmit }, html("label", question, field), problem, html("div.row", cancel, confirm));
    const dialog = html("dialog", { onclose: () => dialog.remove(), "aria-label": verb }, form);
    document.body.appendChild(dialog).showModal();
    field?.select?.();
  }
  return html("button.button", { onclick: ask }, `${verb}…`);
}

/** The likely ones first, then the rest by name. */
function clusterMenu(likely, except) {
  const byName = root.leaves.toSorted((a, b) => a.label.localeCompare(b.label));
  const listed = [...new Set([...likely.map((id) => clusters.get(id)), ...byName])];
  const option = ({ id, label }) => html("option", { value: id }, label);
  return html("select", listed.filter((each) => each && each !== except).map(option));
}

export function moveButton(points) {
  const likely = points.length === 1 ? [documents.seconds[points[0]]] : [];
  return editButton(
    "Move",
    `Move ${counted(points.length, "document")}, and any copies, to`,
    () => clusterMenu(likely),
    (id) => ({ action: "move", documents: points.map((point) => documents.ids[point]), cluster: Number(id) }),
  );
}

export function nodeEditButtons(node) {
  if (node === root) return [];
  if (!isCluster(node)) {
    const merge = () => ({ action: "merge", clusters: node.leaves.map(({ id }) => id) });
    return [editButton("Merge", `Make one cluster of these ${node.leaves.length}?`, () => null, merge)];
  }
  const cluster = node.id;
  const related = node.related.map(([id]) => id);
  return [
    editButton(
      "Rename",
      "New name",
      () => html("input", { value: node.label, required: "" }),
      (label) => ({ action: "rename", cluster, label }),
    ),
    clusters.size > 1 &&
      editButton(
        "Merge",
        "Cluster to take into this one",
        () => clusterMenu(related, node),
        (other) => ({ action: "merge", clusters: [cluster, Number(other)] }),
      ),
    editButton(
      "Split",
      "Number of parts",
      () => html("input", { type: "number", value: 2, min: 2, required: "" }),
      (parts) => ({ action: "split", cluster, parts: Number(parts) }),
    ),
  ];
}
