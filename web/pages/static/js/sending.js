// Says that a long upload is under way, and keeps a second click from sending it again.

for (const form of document.querySelectorAll("form[data-sending]")) {
  const button = form.querySelector("button.primary");
  const label = button.textContent;
  const show = (isSending) => {
    button.disabled = isSending;
    button.textContent = isSending ? form.dataset.sending : label;
  };
  form.addEventListener("submit", (event) => show(!event.submitter?.name));
  // The upload may have been stopped, or the page come back from history.
  form.addEventListener("input", () => show(false));
  addEventListener("pageshow", () => show(false));
}
