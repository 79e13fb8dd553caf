// A message at the top of a form. A form has at most one of each kind.

export function removeNotice(form, kind) {
  form.querySelector(`[data-notice=${kind}]`)?.remove();
}

// `actions` gives each button's label and what it does.
export function showNotice(form, kind, tone, text, actions = {}) {
  removeNotice(form, kind);
  const notice = Object.assign(document.createElement("p"), { className: `notice ${tone}` });
  notice.role = tone === "bad" ? "alert" : "status";
  notice.dataset.notice = kind;
  notice.append(Object.assign(document.createElement("span"), { textContent: text }));
  for (const [textContent, act] of Object.entries(actions)) {
    const button = Object.assign(document.createElement("button"), { type: "button", className: "small", textContent });
    button.addEventListener("click", () => {
      notice.remove();
      act();
    });
    notice.append(button);
  }
  form.prepend(notice);
  return notice;
}
