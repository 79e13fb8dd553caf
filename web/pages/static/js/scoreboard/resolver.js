// Plays the server's steps from the frozen board to the true one, in either direction.

import { byId, counted, mayMove, number, setText } from "./dom.js";
import { fetchJson } from "./feed.js";
import { offerProjector } from "./projector.js";
import { ranked } from "./ranking.js";
import { Table } from "./table.js";

const PAUSE_MS = { opened: 1300, settled: 450 };
const [NAMES_EM, CELL_EM] = [42, 6]; // Any wider, and the eye loses a row on its way to the cells.
const FINALISTS = 10;
const CURSOR_HEIGHT = 0.62; // Of the window, from its top.

const root = byId("board");
const table = new Table(byId("standings"));
const { board, steps, tie_order, first_solvers } = await fetchJson(root.dataset.url).catch((error) => {
  setText(byId("step-text"), "The results could not be loaded. Reload the page to try again.");
  throw error;
});
const tieOf = new Map(tie_order.map((id, index) => [id, index]));
const rows = new Map(board.rows.map((row) => [row.id, { ...row, tie: tieOf.get(row.id) }]));
const settledAt = steps.flatMap((step, index) => (step.cell ? [] : [index]));
const finalistsAt = (settledAt.at(-FINALISTS - 1) ?? -1) + 1;
const replaced = []; // For each step taken, its row as it was before.
let player = null;

function goTo(wanted) {
  const isOneStep = Math.abs(wanted - replaced.length) === 1;
  while (replaced.length > Math.max(wanted, 0)) {
    const row = replaced.pop();
    rows.set(row.id, row);
  }
  while (replaced.length < Math.min(wanted, steps.length)) {
    const { id, place, cell, ...totals } = steps[replaced.length];
    const row = rows.get(id);
    replaced.push(row);
    if (cell) rows.set(id, { ...row, ...totals, cells: row.cells.map((old, n) => (n === place ? cell : old)) });
  }
  show(isOneStep);
}

function show(isAnimated) {
  const [standing, next] = [ranked(rows.values()), steps[replaced.length]];
  const cursor = standing.findIndex(({ row }) => row.id === next?.id);
  const entries = standing.map((entry, index) => {
    if (index === cursor) return { ...entry, look: "cursor", nextPlace: next.place };
    return { ...entry, look: next && index > cursor ? "settled" : "" };
  });
  board.problems.forEach((problem, place) => {
    problem.first_solvers = first_solvers[place];
    problem.solved_by = standing.filter(({ row }) => Number.isInteger(row.cells[place]?.[2])).length;
  });
  table.show(board, entries, { isAnimated });
  const top = next ? table.topOf(cursor) - innerHeight * CURSOR_HEIGHT : 0;
  scrollTo({ top, behavior: isAnimated && mayMove() ? "smooth" : "instant" });
  setText(byId("step-text"), describeStep(standing));
  byId("progress").value = steps.length ? replaced.length / steps.length : 1;
  byId("back").disabled = !replaced.length;
  byId("to-finalists").disabled = replaced.length >= finalistsAt;
  for (const id of ["next", "play", "to-end"]) byId(id).disabled = !next;
}

function describeStep(standing) {
  if (replaced.length === steps.length) {
    const winners = standing.filter(({ row, rank }) => rank === 1 && (row.solved || row.score));
    const names = winners.map(({ row }) => row.name).join(", ");
    return `All is revealed.${names && ` First place: ${names}.`}`;
  }
  const step = steps[replaced.length - 1];
  if (!step) return `${counted(steps.length - settledAt.length, "result is", "results are")} still hidden.`;
  const { row, rank } = standing.find((entry) => entry.row.id === step.id);
  if (!step.cell) return `${row.name}: final rank ${rank}.`;
  const [{ label }, before] = [board.problems[step.place], replaced.at(-1)];
  if (row.score > before.score) return `${row.name}: ${number(step.cell[3])} on ${label}, now rank ${rank}.`;
  if (row.solved > before.solved) return `${row.name}: ${label} is solved, now rank ${rank}.`;
  return `${row.name}: ${step.cell[1] ? "no verdict yet" : "no gain"} on ${label}.`;
}

function play() {
  goTo(replaced.length + 1);
  if (replaced.length === steps.length) return pause();
  player = setTimeout(play, PAUSE_MS[steps[replaced.length - 1].cell ? "opened" : "settled"]);
  setText(byId("play"), "Pause");
}

function pause() {
  clearTimeout(player);
  player = null;
  setText(byId("play"), "Play");
}

function byHand(wanted) {
  pause();
  goTo(wanted);
}

const ACTIONS = {
  back: () => byHand(replaced.length - 1),
  next: () => byHand(replaced.length + 1),
  play: () => (player ? pause() : play()),
  "to-finalists": () => byHand(finalistsAt),
  "to-end": () => byHand(steps.length),
};
const KEYS = {
  ArrowLeft: ACTIONS.back,
  PageUp: ACTIONS.back, // A presenter's clicker sends the page keys.
  ArrowRight: ACTIONS.next,
  PageDown: ACTIONS.next,
  " ": ACTIONS.next,
  p: ACTIONS.play,
  Home: () => byHand(0),
  End: ACTIONS["to-end"],
};

for (const [id, action] of Object.entries(ACTIONS)) byId(id).addEventListener("click", action);
addEventListener("keydown", (event) => {
  const pressesButton = event.key === " " && event.target.closest("button");
  if (!KEYS[event.key] || pressesButton || event.ctrlKey || event.altKey || event.metaKey) return;
  event.preventDefault();
  KEYS[event.key]();
});
document.body.classList.add("revealing");
root.style.setProperty("--widest", `${NAMES_EM + CELL_EM * board.problems.length}em`);
offerProjector(() => show(false));
show(false);
