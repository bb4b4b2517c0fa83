// The panel of variables, which can be edited in the latest frame.

/** @import { View } from "./types.js" */
import { send } from "./api.js";
import { html, on } from "./dom.js";
import { hint } from "./parts.js";
import { focus, known } from "./session.js";
import { trailTo } from "./text.js";

/** @param {View} view */
export function blackboardPanel({ agent, moment, outline, statuses }) {
  if (outline.variables.length === 0) return [hint("This brain has no variables.")];
  const live = agent.live && focus.frame === null;
  return [
    ...outline.variables.map(({ name, type, scope, shared, editable }, index) => {
      const value = moment.variables[index];
      const dormant = scope >= 0 && statuses[scope] !== "running" && statuses[scope] !== "suspended";
      const notes = [scope >= 0 && `in ${trailTo(outline, scope) || outline.nodes[scope].kind}`, type, shared && "shared"].filter(Boolean).join(" · ");
      const target = { "data-variable": index, "data-name": name, "data-scope": outline.nodes[scope]?.key };
      const identity = JSON.stringify([agent.id, name, type, target["data-scope"]]);
      return html("form", { class: "variable", "data-do": "set", "data-identity": identity, ...target },
        html("div", {}, html("p", { title: name }, name), html("p", { class: "muted", title: notes }, notes)),
        html("input", {
          name: "value", value: value ?? "", placeholder: value === null && (dormant ? "not running" : "not set"), title: value ?? "",
          "aria-label": name, readonly: !live || !editable || dormant, autocomplete: "off",
        }),
        html("button", { type: "button", class: "link", "data-do": "clear", ...target, "aria-label": `Clear ${name}`, title: "Clear", disabled: !live || value === null || type === "pool" }, "✕"));
    }),
    agent.live && hint(live ? "Type a value and press Enter." : "Go to the latest frame to edit."),
  ];
}

/**
 * @param {DOMStringMap} data
 * @param {string} [value]
 */
function set({ variable, name, scope }, value) {
  return send({ do: "set", agent: known.state?.agent?.id, variable: Number(variable), name, node: scope, value });
}

on("set", async (data, form) => {
  const input = form.querySelector("input");
  if (input && !input.readOnly && (await set(data, input.value))) input.blur();
});
on("clear", (data) => void set(data));
