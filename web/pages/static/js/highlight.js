// Colours a submission's listings with the editor's own rules.

import { modeOf } from "./modes.js";

function painted({ type, value }) {
  const span = document.createElement("span");
  span.className = type.replace(/(^|\.)/g, " ace_");
  span.textContent = value;
  return span;
}

for (const listing of document.querySelectorAll(".listing")) {
  ace.config.loadModule(["mode", modeOf(listing.dataset.language, listing.dataset.path)], ({ Mode }) => {
    const tokenizer = new Mode().getTokenizer();
    let state = "start";
    for (const line of listing.children) {
      const found = tokenizer.getLineTokens(line.textContent.slice(0, -1), state);
      line.replaceChildren(...found.tokens.map(painted), "\n");
      state = found.state;
    }
  });
}
