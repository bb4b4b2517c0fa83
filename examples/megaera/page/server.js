// Talks to the game.

/**
 * Sends a command, and throws the server's complaint if it has one.
 * @param {string} path
 * @param {unknown} body
 */
export async function post(path, body) {
  const response = await fetch(path, { method: "POST", body: JSON.stringify(body) });
  if (!response.ok) throw new Error(await response.text());
}

/**
 * @template T
 * @param {string} path
 * @returns {Promise<T>}
 */
export async function get(path) {
  const response = await fetch(path);
  if (!response.ok) throw new Error(await response.text());
  return /** @type {Promise<T>} */ (response.json());
}
