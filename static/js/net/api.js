import { find } from "../dom.js";
import { showToast } from "../widgets/toast-stack.js";

/**
 * Calls a Neo Crush route. A refusal is shown to the player, and gives null.
 * @param {string} path
 * @param {{method?: string, body?: object}} [options]
 * @returns {Promise<any>}
 */
export async function call(path, { method = "GET", body } = {}) {
  const headers = method === "GET" ? undefined : { "X-CSRFToken": csrfToken() };
  /** @type {any} */
  const answer = await fetch(`/api/neo-crush/${path}`, {
    method,
    headers,
    body: JSON.stringify(body),
  })
    .then((response) => (response.status === 204 ? {} : response.json()))
    .catch(() => ({ error: { message: "The server did not answer. Please try again." } }));
  if (answer.error) showToast(answer.error.message);
  return answer.error ? null : answer;
}

function csrfToken() {
  return find("[name=csrfmiddlewaretoken]").getAttribute("value") ?? "";
}
