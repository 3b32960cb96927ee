import "../widgets/chat-box.js";
import "../widgets/go-to.js";
import "../widgets/live-region.js";
import "../widgets/local-time.js";

document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

document.querySelector(".sections [aria-current]")?.scrollIntoView({ block: "nearest" });
