// The list of agents. The server filters it, and sends a page at a time.

/** @import { AgentList } from "./types.js" */
import { get } from "./api.js";
import { byId, html, on, patch } from "./dom.js";
import { known, look } from "./session.js";

const pageSize = 50;
const refreshInterval = 700;

const list = byId("agents", HTMLElement);
const filter = byId("agent-filter", HTMLInputElement);
const rows = byId("agent-rows", HTMLElement);
let offset = 0;
let asked = 0;
let timer = 0;

async function refresh() {
  const mine = ++asked;
  clearTimeout(timer);
  if (list.hidden) return;
  /** @type {AgentList | null} */
  const page = await get("agents", { filter: filter.value, offset }).catch(() => null);
  if (mine !== asked) return;
  if (page) draw(page);
  timer = setTimeout(refresh, refreshInterval);
}

/** @param {AgentList} page */
function draw(page) {
  const end = offset + page.rows.length;
  patch(rows, [
    html("div", { class: "rows" }, ...page.rows.map((row) =>
      html("button", { "data-do": "choose", "data-id": row.id, "aria-current": row.id === known.state?.agent?.id },
        html("span", { class: "name" }, row.name), html("span", { class: "muted" }, row.doing)))),
    html("div", { class: "pager" },
      html("span", { class: "muted" }, page.rows.length ? `${offset + 1}–${end} of ${page.matches.toLocaleString("en")}` : "No agent matches"),
      html("div", { class: "group" },
        html("button", { "data-do": "page", "data-by": -pageSize, disabled: offset === 0 }, "Previous"),
        html("button", { "data-do": "page", "data-by": pageSize, disabled: end >= page.matches }, "Next"))),
  ]);
}

on("agents", () => {
  list.hidden = !list.hidden;
  filter.focus();
  void refresh();
});
on("page", (data) => {
  offset = Math.max(0, offset + Number(data.by));
  void refresh();
});
on("choose", (data) => {
  list.hidden = true;
  look({ agent: Number(data.id) });
});
filter.addEventListener("input", () => {
  offset = 0;
  void refresh();
});
list.addEventListener("keydown", (event) => {
  if (event.key === "Escape") list.hidden = true;
});
document.addEventListener("pointerdown", ({ target }) => {
  if (target instanceof Element && !target.closest("#agents, #agent")) list.hidden = true;
});
