// The contest form: the host's own time zone, times that move together, and ordering problems.

const form = document.getElementById("contest-form");
const problemRows = document.getElementById("contest-problems");
const { start, end, freeze, zone } = form.elements;

// The fields hold wall-clock times, so they are read and written as if they were UTC.
const read = (field) => Date.parse(`${field.value}Z`);
const write = (field, ms) => (field.value = new Date(ms).toISOString().slice(0, 16));

const ownZone = Intl.DateTimeFormat().resolvedOptions().timeZone;
if ("guessesZone" in form.dataset && [...zone.list.options].some((each) => each.value === ownZone)) {
  zone.value = ownZone;
  for (const field of [start, end]) {
    write(field, read(field) - new Date(read(field)).getTimezoneOffset() * 60000);
  }
}

// Until the host sets the end or the freeze, they keep their distance from the start.
const followers = new Map([end, freeze].map((field) => [field, read(field) - read(start)]));
for (const field of followers.keys()) field.addEventListener("input", () => followers.delete(field));
start.addEventListener("input", () => {
  for (const [field, distance] of followers) {
    if (!Number.isNaN(read(start) + distance)) write(field, read(start) + distance);
  }
});

const blankRow = problemRows.lastElementChild.cloneNode(true);

function tidy() {
  if (problemRows.lastElementChild.querySelector("select").value) problemRows.append(blankRow.cloneNode(true));
  for (const row of problemRows.children) {
    for (const button of row.querySelectorAll("button")) button.hidden = row === problemRows.lastElementChild;
  }
}

problemRows.addEventListener("change", tidy);
form.addEventListener("draft-needs-field", () => problemRows.append(blankRow.cloneNode(true)));
problemRows.addEventListener("click", (event) => {
  const button = event.target.closest("[data-moves]");
  if (!button) return;
  const row = button.closest("li");
  const next = row.nextElementSibling;
  if (button.dataset.moves === "up") row.previousElementSibling?.before(row);
  if (button.dataset.moves === "down" && next !== problemRows.lastElementChild) next.after(row);
  if (button.dataset.moves === "out") row.remove();
  (row.isConnected ? button : next.querySelector("select")).focus();
  problemRows.dispatchEvent(new Event("change", { bubbles: true }));
});

tidy();
form.querySelector(".field-error")?.scrollIntoView({ block: "center" });
