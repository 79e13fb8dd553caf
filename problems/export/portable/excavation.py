"""Checks a sequence of chess moves that leaves one excavator on the board."""

from protocol import require, validate

STRAIGHT = [(0, 1), (1, 0), (0, -1), (-1, 0)]
DIAGONAL = [(1, 1), (1, -1), (-1, 1), (-1, -1)]
JUMPS = [(down * a, right * b) for down, right in DIAGONAL for a, b in ((1, 2), (2, 1))]
EVERY_WAY = STRAIGHT + DIAGONAL
STEPS = {b"R": STRAIGHT, b"B": DIAGONAL, b"Q": EVERY_WAY, b"K": EVERY_WAY, b"N": JUMPS}


def check(given, output, _flags):
    size, letter = int(given.word()), given.word()
    rows = [given.word() for _ in range(size)]
    cells = {(r + 1, c + 1) for r in range(size) for c in range(size) if rows[r][c] == letter[0]}
    distances = range(1, 2 if letter in b"KN" else size)
    moves = {(down * far, right * far) for down, right in STEPS[letter] for far in distances}
    decision = output.word().upper()
    if decision == b"NO":
        require(not are_connected(cells, STEPS[letter], distances), "there is a solution")
        return
    require(decision == b"YES", "expected YES or NO")
    while len(cells) > 1:
        source, target = ((output.number(1, size), output.number(1, size)) for _ in range(2))
        require(source in cells and target in cells, f"{source} or {target} has no excavator")
        move = (target[0] - source[0], target[1] - source[1])
        require(move in moves, f"no move leads from {source} to {target}")
        cells.remove(source)


def are_connected(cells, steps, distances):
    waiting = [min(cells)]
    reached = set(waiting)
    while waiting:
        row, column = waiting.pop()
        for down, right in steps:
            ahead = ((row + down * far, column + right * far) for far in distances)
            nearest = next((cell for cell in ahead if cell in cells), None)
            if nearest and nearest not in reached:
                reached.add(nearest)
                waiting.append(nearest)
    return reached == cells


if __name__ == "__main__":
    validate(check)
