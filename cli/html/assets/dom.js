// Making elements. Whatever comes from the spec goes in as a text node or an attribute, never as markup.

/** @typedef {Node | string | false | undefined} Child */

/** @template {Element} E @param {E} element @param {Object<string, *>} attributes @param {Array} children */
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  for (const child of children.flat(2)) if (child) element.append(child);
  return element;
}

/** @param {string} tag @param {Object<string, *>} attributes @param {...(Child | Child[])} children */
function html(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

/** @param {string} tag @param {Object<string, *>} attributes @param {...(Child | Child[])} children */
function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** @param {string} id */
function part(id) {
  return document.getElementById(id);
}

/** The names whose value is true. @param {Object<string, *>} flags */
function classes(flags) {
  return Object.keys(flags).filter((name) => flags[name]).join(" ");
}

/** @param {number} count */
function upTo(count) {
  return Array.from({ length: count }, (_, index) => index);
}

/** @param {string} text @param {number} most */
function clipped(text, most) {
  const characters = [...text];
  return characters.length <= most ? text : characters.slice(0, most - 1).join("") + "…";
}

/** Scrolls only the panel, and only if it must. @param {Element} panel @param {number} top */
function bringIntoView(panel, top) {
  const margin = Math.min(50, panel.clientHeight / 3);
  const least = top + margin - panel.clientHeight;
  panel.scrollTop = Math.min(Math.max(panel.scrollTop, least), top - margin);
}
