// The fills since the roll, the newest first, with a row for each leg of a combination.
import { listingScreen, newestFirst } from "../listing.js";
import { LiveTable, number, text } from "../table.js";
import { millisecondOf } from "../wording.js";
import { ORDER_LINK, WHOSE } from "./orders.js";

/** @import { Place, Screen } from "../desk.js" */

/**
 * @param {Place} place
 * @returns {Screen}
 */
export function fillsScreen(place) {
  const table = new LiveTable({
    name: "Fills",
    columns: [
      { title: "Time", cell: (fill) => millisecondOf(fill.time) },
      ORDER_LINK,
      text("Symbol", "symbol"),
      text("Side", "side"),
      number("Qty", "qty"),
      number("Price", "price"),
      text("Account", "account"),
      text("User", "user"),
      text("Combination", "combination"),
      text("Client's id", "clordid"),
      text("Trade date", "trade_date"),
    ],
    keyOf: (fill) => `${fill.fill_no} ${fill.symbol}`,
    none: "No such fills.",
  });
  return listingScreen(place, { title: "Fills", fields: WHOSE, table, paging: newestFirst("fills", "fill_no") });
}
