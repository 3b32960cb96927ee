/** @type {Intl.DateTimeFormatOptions} */
const PARTS = {
  weekday: "short",
  day: "numeric",
  month: "short",
  hour: "numeric",
  minute: "2-digit",
  timeZoneName: "short",
};
const FORMAT = new Intl.DateTimeFormat("en-GB", PARTS);
const WITH_YEAR = new Intl.DateTimeFormat("en-GB", { ...PARTS, year: "numeric" });
const HALF_A_YEAR_MS = 183 * 24 * 60 * 60 * 1000;

/** Rewrites the `<time>` in it for the reader's own zone. */
class LocalTime extends HTMLElement {
  connectedCallback() {
    const time = this.querySelector("time");
    if (!time) return;
    const moment = Date.parse(time.dateTime);
    const isNear = Math.abs(moment - Date.now()) < HALF_A_YEAR_MS;
    time.textContent = (isNear ? FORMAT : WITH_YEAR).format(moment);
  }
}

customElements.define("local-time", LocalTime);

for (const field of document.querySelectorAll("input[name=zone]")) {
  field.setAttribute("value", FORMAT.resolvedOptions().timeZone);
}
