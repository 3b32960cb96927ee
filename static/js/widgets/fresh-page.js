/**
 * Browsers keep whole pages for Back, even those that they were told not to store. Such a page
 * is loaded again if it is somebody's own, or if this tab has sent a form since it was left.
 */

const PERSONAL = "[data-member], [name=csrfmiddlewaretoken], meta[name=csrf-token]";
const SENT_AT = "sent-at";

let leftAt = Date.now();

document.addEventListener("submit", ({ target }) => {
  const isPosted = target instanceof Element && target.matches("[method=post]");
  if (isPosted) sessionStorage.setItem(SENT_AT, String(Date.now()));
});

addEventListener("pagehide", () => {
  leftAt = Date.now();
});

addEventListener("pageshow", ({ persisted }) => {
  if (!persisted) return;
  if (document.querySelector(PERSONAL) || Number(sessionStorage.getItem(SENT_AT)) > leftAt) {
    location.reload();
  }
});
