// Builds elements. Text only ever becomes a text node, so nothing that a user or an exchange wrote can become markup.

/** @typedef {Node | string} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {Child[]} children
 */
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/**
 * An element of index.html.
 * @template {Element} Kind
 * @param {string} selector
 * @param {new () => Kind} kind
 */
export function find(selector, kind) {
  const found = document.querySelector(selector);
  if (found instanceof kind) return found;
  throw new Error(`index.html has no ${selector}`);
}

/**
 * Leaves equal text alone, so that a selection lasts and a screen reader doesn't say it again.
 * @param {Element} target
 * @param {string} text
 */
export function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

/**
 * @param {string} label
 * @param {() => void} onClick
 * @param {Record<string, string>} attributes
 */
export function button(label, onClick, attributes = {}) {
  const made = element("button", { type: "button", ...attributes }, label);
  made.addEventListener("click", onClick);
  return made;
}

/**
 * @param {string} title
 * @param {Child[]} children
 */
export function panel(title, ...children) {
  return element("section", { class: "panel", "aria-label": title }, element("h2", {}, title), ...children);
}

/**
 * Across the whole screen.
 * @param {HTMLElement} block
 */
export function wide(block) {
  block.classList.add("wide");
  return block;
}

/** @param {Child[]} children */
export function note(...children) {
  return element("p", { class: "note" }, ...children);
}

/**
 * @typedef {object} Field
 * @property {string} name
 * @property {string} label
 * @property {string[]} [options] makes it a list to choose from
 */

/**
 * @param {Field} field
 * @param {string} [value]
 */
export function labelledField({ name, label, options }, value) {
  const control = options
    ? element("select", { name }, ...options.map((option) => element("option", { value: option }, option || "any")))
    : element("input", { name, autocomplete: "off", autocapitalize: "none", spellcheck: "false", maxlength: "100" });
  if (value !== undefined) control.value = value;
  return { block: element("label", {}, element("span", { class: "note" }, label), control), control };
}
