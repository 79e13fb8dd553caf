"""Lets a piece leave the site on one side and come back on the other."""

size, piece = input().split()
n = int(size)
cells = {(r, c) for r in range(1, n + 1) for c, char in enumerate(input(), 1) if char == piece}
squared_lengths = {"R": [1], "B": [2], "Q": [1, 2], "K": [1, 2], "N": [5]}[piece]
steps = [(y, x) for y in range(-2, 3) for x in range(-2, 3) if y * y + x * x in squared_lengths]
reach = n if piece in "RQB" else 1

order = [min(cells)]
parent = {order[0]: None}
for row, column in order:
    for down, right in steps:
        for distance in range(1, reach + 1):
            cell = ((row + down * distance - 1) % n + 1, (column + right * distance - 1) % n + 1)
            if cell in cells:
                if cell not in parent:
                    parent[cell] = (row, column)
                    order.append(cell)
                break

if len(order) < len(cells):
    print("NO")
else:
    print("YES")
    for cell in reversed(order[1:]):
        print(*cell, *parent[cell])
