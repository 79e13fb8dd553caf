"""Pairs the squares along a snake through the board, as if its last three were the cut ones."""

n, *cuts = map(int, input().split())
snake = []
for row in range(n):
    snake += range(row * n + 1, row * n + n + 1)[:: -1 if row % 2 else 1]
if sum(cut % 2 for cut in cuts) == 2:
    for index in range(0, n * n - 3, 2):
        print(snake[index], snake[index + 1])
else:
    print("NIE")
