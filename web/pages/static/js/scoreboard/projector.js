// The board alone, large, for a screen in a hall.

import { byId, mayMove } from "./dom.js";

const DWELL_S = { top: 20, further: 8, afterTouch: 60 };
const MOST_SCREENS = 10;

export const isProjecting = () => document.body.classList.contains("projector");

// The address says so too, so that a kiosk can open it directly.
export function offerProjector(onChange) {
  function project(isOn) {
    if (isOn === isProjecting()) return;
    document.body.classList.toggle("projector", isOn);
    remember("projector", isOn && 1);
    if (!isOn && document.fullscreenElement) document.exitFullscreen();
    onChange();
  }
  byId("projector").addEventListener("click", () => {
    project(true);
    document.documentElement.requestFullscreen?.().catch(() => {});
  });
  byId("leave-projector").addEventListener("click", () => project(false));
  addEventListener("keydown", (event) => event.key === "Escape" && project(false));
  document.addEventListener("fullscreenchange", () => document.fullscreenElement || project(false));
  document.body.classList.toggle("projector", new URLSearchParams(location.search).get("projector") === "1");
}

export function turnPagesWhileProjecting(table) {
  let waitS = DWELL_S.top;
  for (const type of ["wheel", "keydown", "pointerdown"]) {
    addEventListener(type, () => (waitS = isProjecting() ? DWELL_S.afterTouch : DWELL_S.top), { passive: true });
  }
  setInterval(() => {
    if (!isProjecting() || --waitS > 0) return;
    const screen = (innerHeight - table.tHead.getBoundingClientRect().bottom) * 0.92;
    const isLast = table.getBoundingClientRect().bottom <= innerHeight || scrollY > (MOST_SCREENS - 1.5) * screen;
    scrollTo({ top: isLast ? 0 : scrollY + screen, behavior: mayMove() ? "smooth" : "instant" });
    waitS = isLast ? DWELL_S.top : DWELL_S.further;
  }, 1000);
}

export function remember(name, value) {
  const address = new URL(location);
  if (value) address.searchParams.set(name, value);
  else address.searchParams.delete(name);
  history.replaceState(null, "", address);
}
