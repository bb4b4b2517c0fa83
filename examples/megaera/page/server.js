// Talks to the game.

/** @import { View } from "./types.js" */

export const unreachable = "The game cannot be reached. Trying again…";

/** By this name the game knows which page has the player. */
const page = `?page=${Math.random().toString(36).slice(2)}`;
const retryDelay = 1000;

/**
 * Makes a request, and throws the game's complaint if it has one.
 * @param {string} address
 * @param {RequestInit} [options]
 */
async function request(address, options) {
  const response = await fetch(address, options).catch(() => {
    throw new Error(unreachable);
  });
  if (!response.ok) throw new Error((await response.text()).trim());
  return response;
}

/**
 * @param {string} path
 * @param {unknown} body
 */
export async function post(path, body) {
  await request(path + page, { method: "POST", body: JSON.stringify(body) });
}

/**
 * @template T
 * @param {string} address
 * @returns {Promise<T>}
 */
export async function get(address) {
  return /** @type {Promise<T>} */ ((await request(address)).json());
}

/**
 * Passes on each view that differs from the last, and null when the game has gone. It never gives up.
 * @param {(view: View | null) => void} receive
 */
export function watch(receive) {
  const views = new EventSource(`views${page}`);
  let last = "";
  views.addEventListener("message", (/** @type {MessageEvent<string>} */ { data }) => {
    if (data !== last) receive(/** @type {View} */ (JSON.parse(data)));
    last = data;
  });
  views.addEventListener("error", () => {
    views.close();
    receive(null);
    setTimeout(() => { watch(receive); }, retryDelay);
  });
}
