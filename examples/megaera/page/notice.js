// The notice above the arena: of a reload, a fault, a refused command or a lost connection.

import { part, write } from "./dom.js";
import { moment } from "./moment.js";
import { unreachable } from "./server.js";

const complaintTime = 6000;

let complaint = "";
let complaintTimer = 0;
let dismissed = "";

/**
 * Shows an error for a while.
 * @param {unknown} error or "" to clear the last
 */
export function complain(error) {
  complaint = error instanceof Error ? error.message : String(error);
  clearTimeout(complaintTimer);
  if (complaint) complaintTimer = setTimeout(complain, complaintTime, "");
  drawNotice();
}

export function drawNotice() {
  const trouble = moment.offline ? unreachable : complaint;
  const text = trouble || (moment.view?.Notice ?? "");
  if (text !== dismissed) dismissed = "";
  part("notice").hidden = text === dismissed;
  part("notice").classList.toggle("failed", Boolean(trouble || moment.view?.Failed));
  write(part("notice-text"), text);
}

part("dismiss").addEventListener("click", () => {
  dismissed = part("notice-text").textContent;
  drawNotice();
});
