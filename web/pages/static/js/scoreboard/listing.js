// Turns rows into what the table lists: ranked, filtered, and marked with recent rises.

import { number } from "./dom.js";
import { rankAmong, ranked, searchable } from "./ranking.js";

export const RISE_SHOWN_MS = 8000;

export class Listing {
  #standing = [];
  #rises = new Map();

  // Rises are marked only when the board moved by itself, not when the viewer changed the view.
  take(rows, hasMovedByItself) {
    const before = new Map(this.#standing.map(({ row, rank }) => [row.id, rank]));
    this.#standing = ranked(rows);
    if (!hasMovedByItself) return this.#rises.clear();
    const until = performance.now() + RISE_SHOWN_MS;
    for (const { row, rank } of this.#standing) {
      const places = before.get(row.id) - rank;
      if (places > 0) this.#rises.set(row.id, { places, until });
      else if (places < 0) this.#rises.delete(row.id);
    }
  }

  // Returns whether any mark has just run out.
  forgetOldRises() {
    const old = [...this.#rises].filter(([, { until }]) => until <= performance.now());
    for (const [id] of old) this.#rises.delete(id);
    return old.length > 0;
  }

  get rows() {
    return this.#standing.map(({ row }) => row);
  }

  get ranks() {
    return new Map(this.#standing.map(({ row, rank }) => [row.id, rank]));
  }

  // Ranks stay those of the whole board. A filter adds the rank within what it lets through.
  entries({ search, group, hidesGhosts, ownId }) {
    const words = searchable(search).split(/\s+/);
    const chosen = this.#standing.filter(
      ({ row }) => (!group || row.group === group) && !(hidesGhosts && row.kind === "ghost"),
    );
    let innerRank = 0;
    const entries = chosen.map(({ row, rank }, index) => {
      if (rank !== chosen[index - 1]?.rank) innerRank = index + 1;
      const among = group ? `in ${group}` : hidesGhosts && "without ghosts";
      const note = among && `Rank ${number(innerRank)} ${among}`;
      return { row, rank, note, rise: this.#rises.get(row.id)?.places, isOwn: row.id === ownId };
    });
    return entries.filter(({ row }) => words.every((word) => row.text.includes(word)));
  }

  pinned(row, note) {
    return { row, rank: rankAmong(this.rows, row), note, isOwn: true, look: "pinned" };
  }
}
