"""A depth-first search that overflows Python's call stack on a long chain of pieces."""

size, piece = input().split()
n = int(size)
cells = {(r, c) for r in range(1, n + 1) for c, char in enumerate(input(), 1) if char == piece}
squared_lengths = {"R": [1], "B": [2], "Q": [1, 2], "K": [1, 2], "N": [5]}[piece]
steps = [(y, x) for y in range(-2, 3) for x in range(-2, 3) if y * y + x * x in squared_lengths]
reach = n if piece in "RQB" else 1
moves = []


def collect(row, column):
    cells.remove((row, column))
    for down, right in steps:
        for distance in range(1, reach + 1):
            cell = (row + down * distance, column + right * distance)
            if cell in cells:
                collect(*cell)
                moves.append(f"{cell[0]} {cell[1]} {row} {column}")


collect(*min(cells))
print("NO" if cells else "\n".join(["YES", *moves]))
