// Draws one moment of a replay. It knows no puzzle's rules: the checker said what each step did.

const SVG = "http://www.w3.org/2000/svg";
const CELL = 40;
const GAP = 18;
const MARGIN = 26;
const MAX_CELL_PX = 76;
const SLIDE_MS = 260;
const HOLE = "#";
const TRACKS = "M-11 7h16a3 3 0 0 1 0 6h-16a3 3 0 0 1 0-6z";
const CAB = "M-13-1h5v-8h8l3 8v6h-16z";
const BUCKET = "M11-1h6v3a5 5 0 0 1-8 3z";
const BOOM = "M2 1 8-12 14-1";

function add(parent, tag, attributes, text) {
  const element = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  if (text !== undefined) element.textContent = text;
  return parent.appendChild(element);
}

// Where rows, or columns, are drawn. One that the window leaves out is put at its edge or gap.
class Axis {
  constructor(lines) {
    this.lines = lines;
    this.centres = lines.map((line, index) => {
      const isPastGap = line - lines[0] > index;
      return MARGIN + (index + 0.5) * CELL + (isPastGap ? GAP : 0);
    });
    this.length = this.centres.at(-1) + CELL / 2 + 8;
  }

  centre(line) {
    const next = this.lines.findIndex((each) => each >= line);
    if (next < 0) return this.centres.at(-1) + CELL / 2 + 4;
    return this.centres[next] - (this.lines[next] === line ? 0 : CELL / 2 + 4);
  }
}

export class Picture {
  constructor(holder, replay) {
    this.replay = replay;
    this.rows = new Axis(replay.rows);
    this.columns = new Axis(replay.columns);
    const viewBox = `0 0 ${this.columns.length} ${this.rows.length}`;
    const width = Math.round((this.columns.length * MAX_CELL_PX) / CELL);
    this.svg = add(holder, "svg", { viewBox, width, "aria-hidden": "true" });
  }

  // `count` of the shown steps have been made.
  draw(count, { showsFault, slides }) {
    const { action, marks, steps } = this.replay;
    const made = steps.slice(0, count);
    const latest = showsFault ? null : made.at(-1);
    const labels = new Map(made.flatMap((step) => step.cells.map((at, i) => [`${at}`, step.labels[i]])));
    this.svg.replaceChildren();
    this.drawRulers();
    const cells = this.replay.rows.flatMap((row, y) =>
      this.replay.columns.map((column, x) => {
        const first = this.replay.start[y][x];
        return { at: [row, column], first, label: labels.get(`${[row, column]}`) ?? first };
      }),
    );
    for (const cell of cells) this.drawSquare(cell);
    if (action === "cover") {
      for (const step of made) this.drawBox(step.cells, step === latest ? "domino latest" : "domino", 3);
    }
    const drawn = new Map(cells.map((cell) => [`${cell.at}`, this.drawContent(cell)]));
    if (showsFault) this.drawStep(marks, "illegal");
    else if (latest && action !== "cover") this.drawStep(latest.cells, "latest");
    if (latest && slides) this.slide(latest.cells, drawn);
  }

  point([row, column]) {
    return [this.columns.centre(column), this.rows.centre(row)];
  }

  place([row, column]) {
    return (row - 1) * this.replay.size + column;
  }

  drawRulers() {
    for (const row of this.rows.lines) {
      add(this.svg, "text", { class: "ruler", x: MARGIN / 2 - 1, y: this.rows.centre(row) }, row);
    }
    for (const column of this.columns.lines) {
      add(this.svg, "text", { class: "ruler", x: this.columns.centre(column), y: MARGIN - 10 }, column);
    }
  }

  drawBox(cells, kind, inset) {
    const [xs, ys] = [0, 1].map((axis) => cells.map((at) => this.point(at)[axis]));
    const reach = CELL / 2 - inset;
    const [x, y] = [Math.min(...xs) - reach, Math.min(...ys) - reach];
    const [width, height] = [Math.max(...xs) + reach - x, Math.max(...ys) + reach - y];
    add(this.svg, "rect", { class: kind, x, y, width, height, rx: inset > 1 ? 7 : 3 });
  }

  drawSquare({ at, label }) {
    let kind = (at[0] + at[1]) % 2 ? "dark" : "light";
    if (this.replay.action === "swap") kind = label === `${this.place(at)}` ? "home" : "light";
    this.drawBox([at], `square ${label === HOLE ? "hole" : kind}`, 0.75);
  }

  drawContent({ at, first, label }) {
    const [x, y] = this.point(at);
    if (this.replay.action === "move") {
      if (label) return this.drawExcavator(at);
      return first && add(this.svg, "circle", { class: "vacated", cx: x, cy: y, r: 3 });
    }
    const isSwap = this.replay.action === "swap";
    const text = isSwap ? label : `${this.place(at)}`;
    const kind = isSwap ? "value" : `square-number ${label === HOLE ? "on-hole" : ""}`;
    const size = Math.min(isSwap ? 14 : 11, 54 / text.length);
    return add(this.svg, "text", { class: kind, x, y, "font-size": size }, text);
  }

  drawExcavator(at) {
    const mover = add(this.svg, "g", {});
    const body = add(mover, "g", { class: "excavator", transform: `translate(${this.point(at)}) scale(0.9)` });
    add(body, "path", { class: "boom", d: BOOM });
    add(body, "path", { class: "cab", d: CAB });
    add(body, "path", { class: "steel", d: `${TRACKS}${BUCKET}M-6-7h4.5l2 5h-6.5z` });
    return mover;
  }

  drawStep(cells, kind) {
    for (const at of cells) {
      const isShown = this.rows.lines.includes(at[0]) && this.columns.lines.includes(at[1]);
      if (isShown) this.drawBox([at], `ring ${kind}`, 2);
    }
    if (cells.length < 2) return;
    const [[x, y], [toX, toY]] = cells.map((at) => this.point(at));
    const length = Math.hypot(toX - x, toY - y);
    if (length < CELL / 2) return;
    // It stops short of both centres, so that what the cells hold stays readable.
    const [start, end] = [Math.min(13, length / 3), length - Math.min(13, length / 3)];
    const heads = { move: [[end, -5]], swap: length > CELL ? [[end, -4], [start, 4]] : [], cover: [] }[this.replay.action];
    const d = `M${start} 0H${end}${heads.map(([tip, back]) => `M${tip + back} -4L${tip} 0l${back} 4`).join("")}`;
    const degrees = (Math.atan2(toY - y, toX - x) * 180) / Math.PI;
    const aside = this.replay.action === "swap" && length > CELL ? 13 : 0; // Clear of the numbers between.
    const transform = `translate(${x} ${y}) rotate(${degrees}) translate(0 ${aside})`;
    add(this.svg, "path", { class: `arrow ${kind}`, d, transform });
  }

  slide([first, second], drawn) {
    const from = (origin, at, element) => {
      const [[x, y], [toX, toY]] = [this.point(origin), this.point(at)];
      const frames = { transform: [`translate(${x - toX}px, ${y - toY}px)`, "none"] };
      return element?.animate(frames, { duration: SLIDE_MS, easing: "ease-in-out" });
    };
    if (this.replay.action === "swap") {
      from(first, second, drawn.get(`${second}`));
      from(second, first, drawn.get(`${first}`));
    } else if (this.replay.action === "move") {
      const mover = this.drawExcavator(second);
      from(first, second, mover).onfinish = () => mover.remove();
    }
  }
}
