// Browsers would let a line start with the comma that follows a formula.

for (const formula of document.querySelectorAll('.statement math:not([display="block"])')) {
  const text = formula.nextSibling;
  const punctuation = text instanceof Text && text.data.match(/^[,.;:!?)]+/)?.[0];
  if (!punctuation) continue;
  text.deleteData(0, punctuation.length);
  const together = document.createElement("span");
  together.className = "unbroken";
  formula.before(together);
  together.append(formula, punctuation);
}
