// Talking to the game.

import { byId } from "./dom.js";

const toast = byId("toast", HTMLElement);
let toastTimer = 0;

/** @param {string} message */
export function complain(message) {
  toast.textContent = message;
  toast.hidden = false;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (toast.hidden = true), 6000);
}

/**
 * @param {string} name
 * @param {Record<string, string | number | null>} query
 */
export function addressOf(name, query = {}) {
  const url = new URL(name, import.meta.url);
  for (const [key, value] of Object.entries(query)) {
    if (value !== null) url.searchParams.set(key, String(value));
  }
  return url.href;
}

/**
 * @template T
 * @param {string} name
 * @param {Record<string, string | number | null>} query
 * @param {AbortSignal} [signal]
 * @returns {Promise<T>}
 */
export async function get(name, query, signal) {
  const response = await fetch(addressOf(name, query), { signal });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

/**
 * Asks for a change, shows any error, and reports whether there was none.
 * @param {{do: string, agent?: number, node?: string, name?: string, variable?: number, value?: string}} command
 */
export async function send(command) {
  try {
    const response = await fetch(addressOf("command"), {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(command),
    });
    if (response.ok) toast.hidden = true;
    else complain(await response.text());
    return response.ok;
  } catch {
    complain("The game cannot be reached.");
    return false;
  }
}
