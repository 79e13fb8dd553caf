"""Lets a rook, queen or bishop go one square only, never over a gap or another piece."""

size, piece = input().split()
n = int(size)
cells = {(r, c) for r in range(1, n + 1) for c, char in enumerate(input(), 1) if char == piece}
squared_lengths = {"R": [1], "B": [2], "Q": [1, 2], "K": [1, 2], "N": [5]}[piece]
steps = [(y, x) for y in range(-2, 3) for x in range(-2, 3) if y * y + x * x in squared_lengths]

order = [min(cells)]
parent = {order[0]: None}
for row, column in order:
    for down, right in steps:
        cell = (row + down, column + right)
        if cell in cells and cell not in parent:
            parent[cell] = (row, column)
            order.append(cell)

if len(order) < len(cells):
    print("NO")
else:
    print("YES")
    for cell in reversed(order[1:]):
        print(*cell, *parent[cell])
