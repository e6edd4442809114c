// Each account's position and open lots in each symbol.
import { element } from "../dom.js";
import { inPlaces, listingScreen } from "../listing.js";
import { LiveTable, number, text } from "../table.js";

/** @import { Place, Screen } from "../desk.js" */

/**
 * @param {Place} place
 * @returns {Screen}
 */
export function positionsScreen(place) {
  const table = new LiveTable({
    name: "Positions",
    columns: [
      text("Account", "account"),
      {
        title: "Symbol",
        cell: ({ account, symbol }) =>
          element("a", { href: `#orders?${new URLSearchParams({ account, symbol })}` }, symbol),
      },
      number("Position", "position"),
      number("Open to buy", "open_buy"),
      number("Open to sell", "open_sell"),
      number("If all buys fill", "worst_long"),
      number("If all sells fill", "worst_short"),
    ],
    keyOf: (row) => `${row.account} ${row.symbol}`,
    none: "No such positions or open orders.",
  });
  const fields = [
    { name: "account", label: "Account" },
    { name: "symbol", label: "Symbol" },
  ];
  return listingScreen(place, { title: "Positions", fields, table, paging: inPlaces("positions") });
}
