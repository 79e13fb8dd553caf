// The time slider and its replay.

import { byId, hoursAndMinutes, setText } from "./dom.js";

const REPLAY_STEPS = 60;

export class Timeline {
  minute = null; // Null: the present.
  isReplaying = false;
  #slider = byId("time");
  #present = "";

  constructor(onChange) {
    const go = (minute, isReplaying) => {
      this.isReplaying = isReplaying;
      this.#goTo(minute);
      onChange();
    };
    this.#slider.addEventListener("input", () => go(this.#slider.valueAsNumber, false));
    byId("to-present").addEventListener("click", () => go(null, false));
    byId("replay").addEventListener("click", () => {
      go(this.isReplaying ? this.minute : (this.minute ?? 0), !this.isReplaying);
    });
  }

  // The slider's last stop is the present, which goes by this name.
  reach(lastMinute, present) {
    this.#slider.max = lastMinute;
    this.#present = present;
    this.#goTo(this.minute);
  }

  advance() {
    this.#goTo(this.minute + Math.ceil(this.#slider.max / REPLAY_STEPS));
  }

  #goTo(minute) {
    const last = Number(this.#slider.max);
    this.minute = minute === null || minute >= last ? null : minute;
    if (this.minute === null) this.isReplaying = false;
    const text = this.minute === null ? this.#present : hoursAndMinutes(this.minute);
    this.#slider.value = this.minute ?? last;
    this.#slider.setAttribute("aria-valuetext", text);
    setText(byId("time-shown"), text);
    setText(byId("replay"), this.isReplaying ? "Pause" : "Replay");
    byId("to-present").disabled = this.minute === null;
  }
}
