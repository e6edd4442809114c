// Every action in one place, and the limits that are overridden.
import { propose } from "../action_dialog.js";
import { cancelMany, cancelMine, closeOnly, halt, overrideLimit, reload, resume } from "../actions.js";
import { button, element, note, panel } from "../dom.js";
import { ask } from "../gateway.js";
import { LiveTable, number, text } from "../table.js";

/** @import { Place, Screen } from "../desk.js" */

const CHOICES = [
  { action: halt, purpose: "Refuse new orders and cancel the open ones." },
  { action: resume, purpose: "Lift a halt, or an account's close-only." },
  { action: closeOnly, purpose: "Let an account only reduce its positions." },
  { action: cancelMany, purpose: "Cancel the open orders of an account, a symbol or a product." },
  { action: cancelMine, purpose: "Cancel the open orders that your user has sent." },
  { action: overrideLimit, purpose: "Raise or lower a limit, or clear an override." },
  { action: reload, purpose: "Take changes of instruments, accounts, users and limits." },
];

/**
 * @param {Place} place
 * @returns {Screen}
 */
export function actionsScreen({ health }) {
  const choices = CHOICES.map((choice) => ({
    ...choice,
    control: button(`${choice.action.title}…`, () => propose(choice.action)),
  }));
  const rights = note("Cancelling your own orders needs the trader role, and all else the risk_admin role.");
  const overrides = new LiveTable({
    name: "Overrides",
    columns: [text("Of", "place"), text("Limit", "limit"), number("Value", "value"), text("By", "by")],
    none: "No limit is overridden.",
  });
  const list = element(
    "div",
    { class: "choices" },
    ...choices.flatMap(({ control, purpose }) => [control, element("span", {}, purpose)]),
  );
  return {
    blocks: [panel("Actions", list, rights), panel("Overridden limits", overrides.block)],
    showHealth() {
      for (const { action, control } of choices)
        control.disabled = !(action === cancelMine ? health.isTrader : health.isAdmin);
    },
    async refresh() {
      overrides.show((await ask(["limit"])).rows("place"));
    },
  };
}
