// The table of standings. Of a long one, only the rows near the window are in the page.

import { clamp, element, mayMove } from "./dom.js";
import { headings, nameCell, rankCell, problemCell, totalCell } from "./cells.js";

const ALL_ROWS_UP_TO = 150; // So that an ordinary contest can be printed, and found with Ctrl-F.
const SPARE_ROWS = 8;
const MOVE = { duration: 900, easing: "cubic-bezier(.4, 0, .2, 1)" };
const FLASH = [{ scale: 1.25, filter: "brightness(1.25)" }, {}];
// Lengths in em.
const FIXED_COLUMNS = { wide: 19.5, phone: 13.5 };
const CELL = { widest: 6, usual: 3.7, narrowestBeside: 3.1, narrowest: 1.7, height: 2.7, briefHeight: 1.9 };
const LONG_NAME = 12; // Names get this much more before cells grow past the usual.
const PHONE_WIDTH = 40;
const LINE_HEIGHT = 3.1;

export const widthNeededEm = (problemCount) => FIXED_COLUMNS.wide + 6 + problemCount * CELL.usual;

// One <tr>, in which only the cells that changed are made again.
class Line {
  node = element("tr", { role: "row" });
  #drawnFrom = [];

  draw(board, entry) {
    const { row } = entry;
    const parts = [
      [[entry.rank, entry.rise, !row.solved && !row.score], () => rankCell(entry)],
      [[row.name, row.group, entry.note, entry.isOwn], () => nameCell(entry)],
      [[row.solved, row.penalty, row.score], () => totalCell(board, row)],
      ...board.problems.map((problem, place) => [
        [row.cells[place], problem.first_solvers.includes(row.id)],
        () => problemCell(board, row, place),
      ]),
    ];
    parts.forEach(([facts, make], index) => {
      const text = JSON.stringify(facts);
      if (text === this.#drawnFrom[index]) return;
      const [old, made] = [this.node.children[index], make()];
      if (old) old.replaceWith(made);
      else this.node.append(made);
      if (old && mayMove()) made.querySelector(".tile")?.animate(FLASH, MOVE);
      this.#drawnFrom[index] = text;
    });
    this.node.className = [entry.isOwn && "own", entry.look].filter(Boolean).join(" ");
    this.node.querySelector(".next")?.classList.remove("next");
    if (Number.isInteger(entry.nextPlace)) this.node.children[3 + entry.nextPlace].classList.add("next");
    this.entry = entry;
  }
}

export class Table {
  #table;
  #body;
  #board = null;
  #entries = [];
  #indexOf = new Map();
  #lines = new Map();
  #pinned = null;
  #columns = "";
  #rowHeight = 1;

  constructor(table) {
    this.#table = table;
    this.#body = table.tBodies[0];
    addEventListener("scroll", () => this.#draw(), { passive: true });
    addEventListener("resize", () => this.fit());
  }

  // An entry is { row, rank } and perhaps rise, note, isOwn, look and nextPlace.
  show(board, entries, { pinned = null, isAnimated = true } = {}) {
    const oldIndexOf = this.#indexOf;
    this.#board = board;
    this.#entries = entries;
    this.#indexOf = new Map(entries.map(({ row }, index) => [row.id, index]));
    const columns = JSON.stringify([board.rules, board.problems.map((each) => [each.label, each.max_score])]);
    if (columns !== this.#columns) this.#startAfresh(columns);
    this.#table.tHead.rows[0].replaceChildren(...headings(board));
    this.#pin(pinned);
    this.#table.setAttribute("aria-rowcount", entries.length + this.#table.tHead.rows.length);
    this.#measure();
    this.#draw(isAnimated && mayMove() ? oldIndexOf : null);
  }

  fit() {
    if (!this.#board) return;
    this.#measure();
    this.#draw();
  }

  // Where the row at this index starts, from the top of the document.
  topOf(index) {
    return this.#body.getBoundingClientRect().top + scrollY + index * this.#rowHeight;
  }

  #startAfresh(columns) {
    this.#columns = columns;
    this.#lines.clear();
    this.#body.replaceChildren();
    this.#pin(null);
  }

  #pin(entry) {
    if (entry?.row.id !== this.#pinned?.entry.row.id) {
      this.#pinned?.node.remove();
      this.#pinned = entry && new Line();
      if (entry) this.#table.tHead.append(this.#pinned.node);
    }
    this.#pinned?.draw(this.#board, entry);
  }

  // Cells that do not fit beside the name go under it, so the board never scrolls sideways.
  #measure() {
    const { style, classList, clientWidth } = this.#table;
    const em = parseFloat(getComputedStyle(this.#table).fontSize);
    const [width, count] = [clientWidth / em - 0.6, this.#board.problems.length];
    const isPhone = width < PHONE_WIDTH;
    const room = (width - FIXED_COLUMNS[isPhone ? "phone" : "wide"]) / count;
    const beside = Math.min(room, clamp(room - LONG_NAME / count, CELL.usual, CELL.widest));
    const isStacked = count > 0 && beside < CELL.narrowestBeside;
    const lineCount = isStacked ? Math.ceil((count * CELL.narrowest) / width) : 0;
    const cellWidth = isStacked ? width / Math.ceil(count / lineCount) : isPhone ? CELL.narrowestBeside : beside;
    const isBrief = cellWidth < CELL.narrowestBeside;
    const cellHeight = isBrief ? CELL.briefHeight : CELL.height;
    this.#rowHeight = Math.round(em * (LINE_HEIGHT + lineCount * cellHeight + (isStacked ? 0.4 : 0)));
    classList.toggle("is-narrow", isPhone);
    classList.toggle("is-stacked", isStacked);
    classList.toggle("is-brief", isBrief);
    style.setProperty("--cell-width", `${Math.floor(cellWidth * em * 10) / 10}px`);
    style.setProperty("--cell-height", `${cellHeight}em`);
    style.setProperty("--row-height", `${this.#rowHeight}px`);
    this.#body.style.height = `${this.#entries.length * this.#rowHeight}px`;
  }

  #draw(oldIndexOf = null) {
    const count = this.#entries.length;
    const above = -this.#body.getBoundingClientRect().top / this.#rowHeight;
    const inSight = [Math.floor(above) - 1, Math.ceil(above + innerHeight / this.#rowHeight)];
    const first = count > ALL_ROWS_UP_TO ? clamp(inSight[0] - SPARE_ROWS, 0, count) : 0;
    const end = count > ALL_ROWS_UP_TO ? clamp(inSight[1] + SPARE_ROWS, 0, count) : count;
    for (const { row } of this.#entries.slice(first, end)) {
      if (!this.#lines.has(row.id)) this.#lines.set(row.id, new Line());
    }
    const kept = [];
    for (const [id, line] of this.#lines) {
      const index = this.#indexOf.get(id);
      if (index !== undefined && oldIndexOf?.has(id)) this.#move(line, oldIndexOf.get(id), index, inSight);
      if (index !== undefined && ((first <= index && index < end) || line.move?.playState === "running")) {
        kept.push([index, line]);
      } else {
        line.node.remove();
        this.#lines.delete(id);
      }
    }
    this.#place(kept.sort(([one], [other]) => one - other));
  }

  #place(lines) {
    let next = this.#body.firstChild;
    for (const [index, line] of lines) {
      if (line.entry !== this.#entries[index]) line.draw(this.#board, this.#entries[index]);
      line.node.style.top = `${index * this.#rowHeight}px`;
      line.node.setAttribute("aria-rowindex", index + 1 + this.#table.tHead.rows.length);
      if (line.node === next) next = next.nextSibling;
      else this.#body.insertBefore(line.node, next);
    }
  }

  // Only the part of the way that is in sight is travelled, so a long climb is no blur.
  #move(line, oldIndex, index, inSight) {
    const [from, to] = [oldIndex, index].map((each) => clamp(each, ...inSight));
    if (from === to) return;
    const at = (place) => ({
      transform: `translateY(${(place - index) * this.#rowHeight}px)`,
      zIndex: index < oldIndex ? 1 : 0,
    });
    line.move?.cancel();
    line.move = line.node.animate([at(from), at(to)], MOVE);
  }
}
