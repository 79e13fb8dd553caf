"""Knows when to say NIE, and crashes on every other board."""

n, *cuts = map(int, input().split())
if sum(cut % 2 for cut in cuts) == 2:
    raise NotImplementedError("laying the dominoes")
print("NIE")
