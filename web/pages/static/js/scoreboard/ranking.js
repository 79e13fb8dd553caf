// Orders rows by the keys that the server worked out. The rules themselves are not here.

export function compareKeys(one, other) {
  for (let place = 0; place < one.key.length; place++) {
    if (one.key[place] !== other.key[place]) return one.key[place] - other.key[place];
  }
  return 0;
}

// Each row needs a `tie`, which orders those that share a rank.
export function ranked(rows) {
  const ordered = [...rows].sort((a, b) => compareKeys(a, b) || (a.tie < b.tie ? -1 : 1));
  let rank = 0;
  return ordered.map((row, index) => {
    if (!index || compareKeys(row, ordered[index - 1])) rank = index + 1;
    return { row, rank };
  });
}

export function rankAmong(rows, row) {
  let rank = 1;
  for (const other of rows) rank += other.id !== row.id && compareKeys(other, row) < 0;
  return rank;
}

// "zoe" finds "Zoë".
export const searchable = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
