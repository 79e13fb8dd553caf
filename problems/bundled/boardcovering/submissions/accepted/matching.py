"""Matches each odd square with an even neighbour, along shortest augmenting paths."""

n, *cuts = map(int, input().split())
partner = {}


def neighbours(square):
    column = (square - 1) % n
    near = [square - n, square + n] + [square - 1] * (column > 0) + [square + 1] * (column < n - 1)
    return [other for other in near if 1 <= other <= n * n and other not in cuts]


def augment(start):
    reached_from = {}
    queue = [start]
    for odd in queue:
        for even in neighbours(odd):
            if even in reached_from:
                continue
            reached_from[even] = odd
            if even in partner:
                queue.append(partner[even])
                continue
            while even:
                source = reached_from[even]
                freed = partner.get(source)
                partner[source], partner[even] = even, source
                even = freed
            return


for square in range(1, n * n + 1, 2):
    if square not in cuts:
        augment(square)

if len(partner) < n * n - 3:
    print("NIE")
else:
    print("\n".join(f"{one} {other}" for one, other in partner.items() if one < other))
