// Lets a password be read while it is typed.

for (const field of document.querySelectorAll("input[type=password]")) {
  const button = Object.assign(document.createElement("button"), { type: "button", className: "quiet small" });
  const setShown = (isShown) => {
    field.type = isShown ? "text" : "password";
    button.textContent = isShown ? "Hide" : "Show";
  };
  // Shown as text, it must not be corrected, or sent to a spelling service.
  Object.assign(field, { spellcheck: false, autocapitalize: "none" });
  field.setAttribute("autocorrect", "off");
  button.setAttribute("aria-controls", field.id);
  button.addEventListener("click", () => setShown(field.type === "password"));
  field.form.addEventListener("submit", () => setShown(false)); // Or the browser remembers it as text.
  field.after(button);
  field.parentElement.classList.add("password");
  setShown(false);
}
