// What a row and its cells look like, and what they say to a screen reader.

import { counted, element, number } from "./dom.js";

const KINDS = { ghost: "Ghost", virtual: "Virtual" };

export function headings(board) {
  const heading = (name, ...content) =>
    element("th", { role: "columnheader", scope: "col", class: name }, ...content);
  const hasRoom = board.problems.every(({ tried_by }) => tried_by < 1000);
  const problems = board.problems.map(({ label, title, solved_by, tried_by }) => {
    const tally = element("small", {}, String(solved_by), hasRoom && element("span", {}, `/${tried_by}`));
    const made = heading("problem", element("b", {}, label), tally);
    return described(made, `${label}: ${title}. Solved by ${solved_by} of ${tried_by} who tried.`);
  });
  const total = board.rules === "icpc" ? ["Solved", element("small", {}, "Penalty")] : ["Score"];
  return [heading("rank", "Rank"), heading("who", "Name"), heading("total", ...total), ...problems];
}

export function rankCell({ row, rank, rise }) {
  const isMedal = rank <= 3 && (row.solved || row.score);
  const mark = element("span", { class: `mark ${isMedal ? `rank-${rank}` : "bare"}` }, String(rank));
  const rose = rise && element("span", { class: "rise", "aria-label": `up ${rise}` }, String(rise));
  return element("td", { role: "cell", class: "rank" }, mark, rose);
}

export function nameCell({ row, note, isOwn }) {
  const name = element("bdi", { class: "clipped", title: row.name }, row.name);
  const you = isOwn && element("span", { class: "badge accent" }, "You");
  const kind = KINDS[row.kind] && element("span", { class: "kind" }, KINDS[row.kind]);
  const about = note || row.group;
  return element(
    "th",
    { role: "rowheader", scope: "row", class: "who" },
    element("span", {}, name, you),
    element("small", { class: "clipped" }, kind, about && element("bdi", {}, about)),
  );
}

export function totalCell(board, row) {
  const cell = (...content) => element("td", { role: "cell", class: "total" }, ...content);
  if (board.rules === "ioi") return cell(element("b", {}, number(row.score)));
  const made = cell(element("b", {}, String(row.solved)), element("small", {}, number(row.penalty)));
  return described(made, `${row.solved} solved, penalty ${row.penalty}`);
}

export function problemCell(board, row, place) {
  const problem = board.problems[place];
  if (!row.cells[place]) return element("td", { role: "cell", class: "problem" });
  const [judged, pending, minute, score] = row.cells[place];
  const isSolved = minute !== null;
  const isFirst = isSolved && problem.first_solvers.includes(row.id);
  const isScored = board.rules === "ioi";
  const unsolved = pending ? "pending" : score ? "partial" : "failed";
  const state = isFirst ? "first" : isSolved ? "solved" : unsolved;
  const tries = pending ? `${judged} + ${pending}` : counted(judged, "try", "tries");
  const figure = isScored ? (judged ? number(score) : "") : String(minute ?? "");
  const brief = isScored ? (judged ? String(Math.floor(score)) : "") : judged + pending;
  const tile = element(
    "div",
    { class: `tile ${state}`, "data-brief": brief },
    element("b", figure.length > 3 ? { class: "long" } : {}, figure),
    element("small", {}, tries),
  );
  if (isScored && !isSolved && problem.max_score) {
    tile.style.setProperty("--share", `${(100 * score) / problem.max_score}%`);
  }
  const words = [
    isScored && judged && counted(score, "point", "points"),
    isSolved ? `${isFirst ? "first to solve," : "solved"} at minute ${minute}` : !isScored && !pending && "not solved",
    judged && counted(judged, "try", "tries"),
    pending && `${pending} pending`,
  ];
  const made = element("td", { role: "cell", class: "problem" }, tile);
  return described(made, `${problem.label}: ${words.filter(Boolean).join(", ")}`);
}

function described(made, text) {
  made.title = text;
  made.setAttribute("aria-label", text);
  return made;
}
