const FORMAT = new Intl.DateTimeFormat("en-GB", {
  weekday: "short",
  day: "numeric",
  month: "short",
  hour: "numeric",
  minute: "2-digit",
  timeZoneName: "short",
});

/** Rewrites the `<time>` in it for the reader's own zone. */
class LocalTime extends HTMLElement {
  connectedCallback() {
    const time = this.querySelector("time");
    if (time) time.textContent = FORMAT.format(new Date(time.dateTime));
  }
}

customElements.define("local-time", LocalTime);

for (const field of document.querySelectorAll("input[name=zone]")) {
  field.setAttribute("value", FORMAT.resolvedOptions().timeZone);
}
