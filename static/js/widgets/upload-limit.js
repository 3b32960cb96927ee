// The server cuts off a very large upload before any form could explain why.
document.addEventListener("change", ({ target }) => {
  if (!(target instanceof HTMLInputElement && target.dataset.maxMb)) return;
  const limit = Number(target.dataset.maxMb);
  const isTooLarge = (target.files?.[0]?.size ?? 0) > limit * 2 ** 20;
  target.setCustomValidity(isTooLarge ? `This file may be ${limit} MB at most.` : "");
  target.reportValidity();
  // The admin's forms skip the browser's own checks, so the file has to go.
  if (isTooLarge && target.form?.noValidate) target.value = "";
});
