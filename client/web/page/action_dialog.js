// The one question before an action. It says what will be done and to what, does it, and shows the gateway's answer.
import { button, element, find, labelledField, setText } from "./dom.js";
import { CallFailed, currentToken, messageOf } from "./gateway.js";
import { LiveTable, prose } from "./table.js";
import { sentence } from "./wording.js";

/** @import { Field } from "./dom.js" */
/** @import { Answer } from "./gateway.js" */
/** @typedef {Record<string, string>} Values by the fields' names, without blanks at their ends */

/**
 * @typedef {object} Plan
 * @property {string} label of the button that does it, which names the scope
 * @property {string} effect
 * @property {() => Promise<Answer>} run
 */

/**
 * @typedef {object} Action
 * @property {string} title
 * @property {(Field & { when?: (values: Values) => boolean })[]} fields each must be filled in while it is shown
 * @property {(values: Values) => Plan} plan
 * @property {boolean} [isDrastic]
 */

/** Sent to the window after an action, so that the figures are read again. */
export const ACTED = "ordergate-acted";

/**
 * @param {Plan} plan
 * @returns {Promise<{ isRefused: boolean, shown: HTMLElement[] }>}
 */
async function carryOut(plan) {
  const say = (/** @type {string} */ tone, /** @type {string} */ verdict, /** @type {string} */ text) =>
    element("p", {}, element("span", { class: `toned ${tone}` }, `${verdict} `), sentence(text));
  try {
    const answer = await plan.run();
    const tables = answer.tables.map(({ columns }) => {
      const table = new LiveTable({ name: "Result", columns: columns.map((name) => prose(name, name)), short: true });
      table.show(answer.rows(columns[0]));
      return table.block;
    });
    const verdict = answer.failed ? say("bad", "Failed.", answer.text) : say("good", "Done.", answer.text);
    return { isRefused: answer.failed, shown: [verdict, ...tables] };
  } catch (error) {
    if (!(error instanceof CallFailed) || error.mayHaveTakenEffect) {
      const advice = element("p", {}, "Look at the gateway's state before you try again.");
      return { isRefused: false, shown: [say("warn", "Outcome unknown.", messageOf(error)), advice] };
    }
    return { isRefused: true, shown: [say("bad", "Not sent.", error.message)] };
  }
}

/**
 * Closing a dialog doesn't stop its action. The result then goes into the header, where it covers no other dialog.
 * @param {string} label
 * @param {HTMLElement[]} shown
 */
function showLate(label, shown) {
  const block = element("div", { class: "row" }, element("strong", {}, `${label}:`), ...shown);
  block.append(button("Dismiss", () => block.remove()));
  find("#late-results", HTMLElement).append(block);
}

/**
 * @param {Action} action
 * @param {Values} preset
 */
export function propose(action, preset = {}) {
  const fields = action.fields.map((field) => ({ ...field, ...labelledField(field, preset[field.name]) }));
  const values = () => Object.fromEntries(fields.map(({ name, control }) => [name, control.value.trim()]));
  const inputs = element("fieldset", {}, ...fields.map(({ block }) => block));
  const effect = element("p", { id: "effect" });
  const result = element("div", { role: "status" });
  const back = button("Back", () => dialog.close());
  const confirm = element("button", { class: action.isDrastic ? "danger" : "primary" });
  const form = element("form", {}, element("h2", {}, action.title), inputs, effect, result);
  form.append(element("div", { class: "row" }, back, confirm));
  const dialog = element("dialog", { "aria-label": action.title, "aria-describedby": "effect" }, form);

  const describe = () => {
    for (const { when, block } of fields) block.hidden = when ? !when(values()) : false;
    const plan = action.plan(values());
    setText(effect, plan.effect);
    setText(confirm, plan.label);
    confirm.disabled = fields.some(({ name, block }) => !block.hidden && values()[name] === "");
  };
  const run = async () => {
    inputs.disabled = confirm.disabled = true;
    result.replaceChildren(element("p", {}, "Waiting for the gateway…"));
    setText(back, "Close");
    back.focus();
    const [plan, token] = [action.plan(values()), currentToken()];
    const { isRefused, shown } = await carryOut(plan);
    if (token !== currentToken()) return;
    dispatchEvent(new Event(ACTED));
    if (!dialog.open) return showLate(plan.label, shown);
    result.replaceChildren(...shown);
    // After a refusal, the person can mend what they typed.
    inputs.disabled = confirm.disabled = confirm.hidden = !isRefused;
  };

  form.addEventListener("input", describe);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    void run();
  });
  dialog.addEventListener("close", () => dialog.remove());
  inputs.hidden = fields.length === 0;
  describe();
  document.body.append(dialog);
  dialog.showModal();
}
