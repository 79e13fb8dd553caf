// The server acts once for each form key. Whatever is asked for anew needs a new one.

export const newFormKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

// Going back gives fresh forms, whether the browser fetches the page again or had kept it.
addEventListener("pageshow", (event) => {
  if (!event.persisted) return;
  const keys = document.querySelectorAll("form:not(#question) [name=form_key]");
  for (const field of keys) field.value = newFormKey();
});
