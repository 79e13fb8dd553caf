// The lists beside the board: the latest results, and each problem's totals.

import { counted, element, hoursAndMinutes, number } from "./dom.js";

const LATEST = 5;

export function drawLatest(list, board, rows) {
  const events = [];
  for (const row of rows) {
    board.problems.forEach((problem, place) => {
      const [, , solvedMinute = null, score, scoredMinute] = row.cells[place] ?? [];
      const minute = scoredMinute ?? solvedMinute;
      if (minute !== null) events.push({ row, problem, minute, score });
    });
  }
  events.sort((a, b) => b.minute - a.minute || b.row.arrival - a.row.arrival);
  const items = events.slice(0, LATEST).map(({ row, problem, minute, score }) => {
    const isFirst = problem.first_solvers.includes(row.id);
    const deed = board.rules === "ioi" ? `has ${number(score)} on` : isFirst ? "first to solve" : "solved";
    return element(
      "li",
      {},
      element("span", { class: "muted" }, hoursAndMinutes(minute)),
      element("bdi", { class: "clipped" }, row.name),
      element("span", { class: isFirst ? "badge good" : "badge" }, `${deed} ${problem.label}`),
    );
  });
  list.replaceChildren(...(items.length ? items : [element("li", { class: "muted" }, "Nobody has scored yet.")]));
}

export function drawProblems(list, board, rows) {
  const items = board.problems.map((problem) => {
    const { tried_by, solved_by, pending } = problem;
    const firsts = problem.first_solvers.map((id) => rows.get(id)?.name).join(", ");
    const mean = board.rules === "ioi" && tried_by && Math.round((10 * problem.score_sum) / tried_by) / 10;
    const facts = [
      `Solved by ${number(solved_by)} of ${number(tried_by)}`,
      counted(problem.attempts, "try", "tries"),
      pending && `${number(pending)} pending`,
      mean && `mean ${number(mean)}`,
    ];
    return element(
      "li",
      {},
      element("span", { class: "mark" }, problem.label),
      element(
        "div",
        {},
        element("bdi", { class: "clipped" }, problem.title),
        element("small", {}, facts.filter(Boolean).join(" · ")),
        firsts && element("small", { class: "clipped" }, `First at ${hoursAndMinutes(problem.first_minute)}: `, element("bdi", {}, firsts)),
      ),
    );
  });
  list.replaceChildren(...(items.length ? items : [element("li", { class: "muted" }, "They appear at the start.")]));
}
