import { fill, html } from "./dom.js";
import { clamp } from "./format.js";

const tooltip = document.body.appendChild(html("div.tooltip", { role: "tooltip", hidden: "" }));

export function showTooltip({ clientX, clientY }, ...content) {
  fill(tooltip, content);
  tooltip.hidden = false;
  const { offsetWidth: width, offsetHeight: height } = tooltip;
  const top = clientY + height + 24 < innerHeight ? clientY + 16 : clientY - height - 12;
  tooltip.style.translate = `${clamp(clientX + 14, 8, innerWidth - width - 8)}px ${top}px`;
}

export function hideTooltip() {
  tooltip.hidden = true;
}

for (const type of ["pointerdown", "pointerout", "wheel", "keydown"]) addEventListener(type, hideTooltip, true);
