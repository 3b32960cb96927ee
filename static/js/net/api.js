import { find } from "../dom.js";

/**
 * Starts, pauses, resumes or leaves a game. A refusal is thrown, with words to show.
 * @param {string} gameId
 * @param {string} action
 * @returns {Promise<import("./messages.js").Game>}
 */
export async function act(gameId, action) {
  const token = find("[name=csrfmiddlewaretoken]").getAttribute("value") ?? "";
  const request = { method: "POST", headers: { "X-CSRFToken": token } };
  const body = await fetch(`/api/neo-crush/games/${gameId}/${action}`, request)
    .then((response) => response.json())
    .catch(() => ({ error: { message: "The server did not answer. Please try again." } }));
  if (body.error) throw new Error(body.error.message);
  return body;
}
