const LOST = "The connection was lost. Press Upload to go on from here.";

/** Sends the file of the form inside it in parts, from wherever an earlier try stopped. */
class LargeUpload extends HTMLElement {
  connectedCallback() {
    this.addEventListener("submit", async (event) => {
      event.preventDefault();
      const form = /** @type {HTMLFormElement} */ (event.target);
      const button = /** @type {HTMLInputElement} */ (event.submitter);
      const problem = /** @type {HTMLElement} */ (this.querySelector("[role=alert]"));
      button.disabled = problem.hidden = true;
      try {
        await upload(form, /** @type {HTMLProgressElement} */ (this.querySelector("progress")));
        location.assign(this.dataset.next ?? "");
      } catch (error) {
        problem.textContent = error instanceof Refused ? error.message : LOST;
        button.disabled = problem.hidden = false;
      }
    });
  }
}

class Refused extends Error {}

/**
 * @param {HTMLFormElement} form
 * @param {HTMLProgressElement} progress
 */
async function upload(form, progress) {
  const fields = new FormData(form);
  const file = /** @type {File} */ (fields.get("file"));
  const headers = { "X-CSRFToken": String(fields.get("csrfmiddlewaretoken")) };
  fields.delete("file");
  fields.set("name", file.name);
  fields.set("size", String(file.size));
  fields.set("modified", String(file.lastModified));
  let { parts, partBytes, received } = await post(form.action, fields, headers);
  progress.hidden = false;
  do {
    progress.value = received / file.size;
    const part = file.slice(received, received + partBytes, "application/octet-stream");
    ({ received } = await post(`${parts}${received}/`, part, headers));
  } while (received < file.size);
}

/**
 * @param {string} address
 * @param {BodyInit} body
 * @param {Record<string, string>} headers
 */
async function post(address, body, headers) {
  const response = await fetch(address, { method: "POST", body, headers });
  if (response.headers.get("Content-Type") !== "application/json") {
    const why = response.redirected
      ? "You are signed out"
      : `The server answered ${response.status}`;
    throw new Refused(`${why}. Load this page again, and choose the same file to go on.`);
  }
  const answer = await response.json();
  if (answer.error) throw new Refused(answer.error.message);
  return answer;
}

customElements.define("large-upload", LargeUpload);
