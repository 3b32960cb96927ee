/** While the focus is in a form, a key presses the control that names it in `aria-keyshortcuts`. */

document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const form = target instanceof Element ? target.closest("form[data-keys]") : null;
  const control = form?.querySelector(`[aria-keyshortcuts="${CSS.escape(key)}" i]`);
  if (control instanceof HTMLElement) control.click();
});
