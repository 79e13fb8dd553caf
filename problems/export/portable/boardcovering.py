"""Checks a covering by dominoes of an odd square board with three squares cut out."""

from protocol import as_number, require, validate


def check(given, output, _flags):
    size, *cuts = (int(given.word()) for _ in range(4))
    # A domino covers an odd and an even square, and the whole board has one odd square extra.
    can_be_covered = sum(cut % 2 for cut in cuts) == 2
    word = output.word()
    if word.upper() == b"NIE":
        require(not can_be_covered, "the board can be covered")
        return
    taken = set(cuts)
    for index in range((size * size - 3) // 2):
        first = as_number(output.word() if index else word, 1, size * size)
        second = output.number(1, size * size)
        (row, column), (other_row, other_column) = (divmod(n - 1, size) for n in (first, second))
        distance = abs(row - other_row) + abs(column - other_column)
        require(distance == 1, f"squares {first} and {second} are not neighbours")
        require(taken.isdisjoint((first, second)), f"square {first} or {second} is not free")
        taken.update((first, second))


if __name__ == "__main__":
    validate(check)
