// The controls of a replay. Position 0 is the start; a fault has the position after the last step.

import { Picture } from "./replay-picture.js";

const WHOLE_PLAY_MS = 20_000;
const STEP_MS = { least: 60, most: 700 };
const NOUNS = { move: "Move", swap: "Swap", cover: "Domino" };
const KEYS = { ArrowLeft: "back", ArrowRight: "on", Home: "first", End: "last", " ": "play" };
const prefersStill = matchMedia("(prefers-reduced-motion: reduce)");

const counted = (number) => number.toLocaleString("en");

class ReplayPlayer extends HTMLElement {
  connectedCallback() {
    if (this.replay) return;
    this.replay = JSON.parse(this.dataset.replay);
    const { action, fault, steps } = this.replay;
    const stage = this.querySelector(".stage");
    this.picture = new Picture(stage, this.replay);
    this.last = steps.length + (fault ? 1 : 0);
    this.slider = this.querySelector("input");
    this.slider.max = this.last;
    this.querySelector(".controls").hidden = this.last === 0 || (fault && !steps.length);

    this.slider.addEventListener("input", () => this.seek(this.slider.valueAsNumber));
    this.addEventListener("click", (event) => this.obey(event.target.closest("button")?.name));
    this.addEventListener("keydown", (event) => {
      const isButtonsOwn = event.key === " " && event.target.matches("button");
      if (!KEYS[event.key] || isButtonsOwn || event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      this.obey(KEYS[event.key]);
    });
    this.show(fault || action === "cover" ? this.last : 0);
  }

  disconnectedCallback() {
    this.pause();
  }

  obey(command) {
    const targets = { first: 0, back: this.position - 1, on: this.position + 1, last: this.last };
    if (command in targets) this.seek(targets[command]);
    else if (command === "play" && this.timer) this.pause();
    else if (command === "play") this.play();
  }

  seek(position) {
    this.pause();
    this.show(Math.max(0, Math.min(position, this.last)));
  }

  play() {
    if (this.position === this.last) this.show(0);
    const stepMs = Math.max(STEP_MS.least, Math.min(WHOLE_PLAY_MS / this.last, STEP_MS.most));
    this.timer = setInterval(() => {
      this.show(Math.min(this.position + 1, this.last));
      if (this.position === this.last) this.pause();
    }, stepMs);
    this.showPlaying();
  }

  pause() {
    clearInterval(this.timer);
    this.timer = null;
    this.showPlaying();
  }

  showPlaying() {
    this.querySelector("[name=play]").textContent = this.timer ? "Pause" : "Play";
    // Every step of a play would be too much to hear.
    this.querySelector(".caption").ariaLive = this.timer ? "off" : "polite";
  }

  show(position) {
    const { action, allowed_count, blames_next_step, fault, legal_count, marks, steps } = this.replay;
    const showsFault = position > steps.length;
    const slides = position === this.position + 1 && !prefersStill.matches;
    this.position = this.slider.value = position;
    this.picture.draw(position, { showsFault, slides });

    const step = steps[position - 1];
    const caption = showsFault ? fault[0].toUpperCase() + fault.slice(1) : this.describe(step);
    this.querySelector(".caption").textContent = this.slider.ariaValueText = caption;
    this.querySelector(".caption").classList.toggle("bad", showsFault);

    let count = step?.number ?? (steps[0]?.number ?? 1) - 1;
    if (showsFault) count = legal_count + (marks.length === 2 || blames_next_step ? 1 : 0);
    const limit = `${action === "swap" ? "at most " : ""}${counted(allowed_count)}`;
    this.querySelector(".count").textContent = `${NOUNS[action]} ${counted(count)} of ${limit}`;
    this.querySelector(".count").classList.toggle("bad", count > allowed_count);
  }

  describe(step) {
    const { action, size, steps } = this.replay;
    if (!step) return steps[0]?.number > 1 ? `Before ${NOUNS[action].toLowerCase()} ${steps[0].number}` : "The start";
    const [one, other] = step.cells.map(([row, column]) =>
      action === "cover" ? (row - 1) * size + column : `(${row}, ${column})`,
    );
    const said = {
      move: `a ${step.labels[1]} goes from ${one} to ${other}`,
      swap: `${step.labels[1]} at ${one} with ${step.labels[0]} at ${other}`,
      cover: `squares ${one} and ${other}`,
    };
    return `${NOUNS[action]} ${step.number}: ${said[action]}`;
  }
}

customElements.define("replay-player", ReplayPlayer);
