"""Handles a grid that is in order already, and crashes on every other."""

n = int(input())
for first in range(1, n * n + 1, n):
    if list(map(int, input().split())) != list(range(first, first + n)):
        raise NotImplementedError("finding the swaps")
print(0)
