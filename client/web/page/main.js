// Shows either the logon form or the desk.
import { Desk } from "./desk.js";
import { find, setText } from "./dom.js";
import { currentToken, LOGGED_OFF, logOff, logOn, messageOf } from "./gateway.js";
import { sentence } from "./wording.js";

const form = find("#logon", HTMLFormElement);
const user = find("#logon [name=user]", HTMLInputElement);
const password = find("#logon [name=password]", HTMLInputElement);
const submit = find("#logon button", HTMLButtonElement);
const problem = find("#logon-problem", HTMLElement);

/** @type {Desk | undefined} */
let desk;

/** @param {string} why */
function showLogon(why) {
  desk?.close();
  desk = undefined;
  form.hidden = false;
  setText(problem, why);
  (user.value === "" ? user : password).focus();
}

function showDesk() {
  form.hidden = true;
  desk = new Desk();
}

async function tryLogon() {
  submit.disabled = true;
  setText(problem, "");
  try {
    await logOn(user.value.trim(), password.value);
    showDesk();
  } catch (error) {
    showLogon(sentence(messageOf(error)));
  } finally {
    password.value = "";
    submit.disabled = false;
  }
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  void tryLogon();
});
find("#logoff", HTMLButtonElement).addEventListener("click", () => {
  // If oms-web doesn't hear of it, the logon ends there by its silence.
  logOff().catch(() => {});
  showLogon("");
});
addEventListener(LOGGED_OFF, () => {
  showLogon("Your logon has ended, so this page shows nothing. Log on again.");
  document.title = "Logged off · Ordergate";
});

if (currentToken() !== null) showDesk();
else showLogon("");
