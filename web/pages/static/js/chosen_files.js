// A browser cannot send a file that was saved again after it was chosen, and shows its own error
// page in place of the form. So every form checks its files first.

import { removeNotice, showNotice } from "./form_notice.js";

const fileFields = (form) => [...form.querySelectorAll("input[type=file]")].filter((field) => field.files.length);

async function isReadable(file) {
  const reader = file.stream().getReader();
  const wasRead = await reader.read().then(() => true, () => false);
  if (wasRead) reader.cancel();
  return wasRead;
}

// If not, the form says which file to choose again.
export async function canSendFiles(form) {
  removeNotice(form, "file");
  for (const field of fileFields(form)) {
    for (const file of field.files) {
      if (await isReadable(file)) continue;
      field.value = "";
      const text = `Nothing was sent: ${file.name} has changed or moved since you chose it. Choose it again.`;
      showNotice(form, "file", "bad", text).scrollIntoView({ block: "nearest" });
      return false;
    }
  }
  return true;
}

let isChecked = false;

document.addEventListener(
  "submit",
  async (event) => {
    const form = event.target;
    if (isChecked || !fileFields(form).length) return;
    event.preventDefault();
    event.stopPropagation();
    if (!(await canSendFiles(form))) return;
    await new Promise((resume) => setTimeout(resume)); // A form cannot be sent again from within its own event.
    isChecked = true;
    form.requestSubmit(event.submitter);
    isChecked = false;
  },
  { capture: true },
);

// The server's offer to use what a refused form had sent.
export const dropKeptFiles = (field) => field.form.querySelector(`[data-kept-for="${field.name}"]`)?.remove();

document.addEventListener("change", ({ target }) => {
  if (target.type !== "file") return;
  removeNotice(target.form, "file");
  if (target.files.length) dropKeptFiles(target);
});
