"""Lays each domino across if it fits, else down, and never takes one back."""

n, *cuts = map(int, input().split())
free = set(range(1, n * n + 1)) - set(cuts)
lines = []
for square in sorted(free):
    if square in free:
        other = square + 1 if square % n and square + 1 in free else square + n
        if other not in free:
            lines = ["NIE"]
            break
        free -= {square, other}
        lines.append(f"{square} {other}")
print("\n".join(lines))
