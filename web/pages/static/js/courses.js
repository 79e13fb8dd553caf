// Suggests the browser's time zone for a new course, and starts a comment from a line's number.

const zone = document.getElementById("zone");
if (zone && !zone.value) {
  const own = Intl.DateTimeFormat().resolvedOptions().timeZone;
  if ([...zone.list.options].some((each) => each.value === own)) zone.value = own;
}

const commenting = document.getElementById("commenting");
for (const listing of commenting ? document.querySelectorAll(".listing") : []) {
  listing.classList.add("takes-comments");
  listing.addEventListener("click", (event) => {
    const line = event.target.closest(".listing > span");
    if (!line) return;
    const gutterWidth = parseFloat(getComputedStyle(line, "::before").width);
    if (event.clientX - line.getBoundingClientRect().left > gutterWidth) return;
    if (commenting.elements.file) commenting.elements.file.value = listing.dataset.file;
    commenting.elements.line.value = line.id.split("L").at(-1);
    commenting.elements.text.focus();
  });
}
