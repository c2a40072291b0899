// The only place where elements are made. Strings always become text nodes, never markup.

function furnished(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === null || value === undefined) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name !== "style") element.setAttribute(name, value);
    else for (const [property, setting] of Object.entries(value)) element.style.setProperty(property, setting);
  }
  for (const child of children.flat(Infinity)) if (child) element.append(child);
  return element;
}

function maker(create) {
  return (selector, ...rest) => {
    const [tag, ...classes] = selector.split(".");
    const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
    return furnished(create(tag), { class: classes.join(" ") || null, ...attributes }, rest);
  };
}

/** `html("p.note", { title }, "text", child)`. The attributes are optional, and falsy children are left out. */
export const html = maker((tag) => document.createElement(tag));
export const svg = maker((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));

export const byId = (id) => document.getElementById(id);

/** Replaces the children. The keyboard's focus passes to the new element with the same `data-key`. */
export function fill(container, ...children) {
  const hadFocus = container.contains(document.activeElement);
  const { key } = document.activeElement.dataset;
  container.replaceChildren();
  furnished(container, {}, children);
  if (!hadFocus) return;
  const heir = key && container.querySelector(`[data-key="${CSS.escape(key)}"]`);
  (heir || container).focus({ preventScroll: true });
}
