"""What the checkers of puzzles with many right answers share: whose fault each fault is."""

from collections.abc import Callable, Sequence
from typing import Protocol, TypeVar

from checkers.explanation import Explainer, Explanation
from checkers.outcome import Checker, Outcome, Verdict
from checkers.reader import Fault, Reader
from checkers.tokens import quote
from checkers.trace import UNTRACED, Recorder, Trace

Flags = TypeVar("Flags")


class Puzzle(Protocol):
    def is_solvable(self) -> bool: ...

    def verify(self, output: Reader, trace: Trace) -> str:
        """Raises Fault for a wrong output; returns a remark on a right one."""


def puzzle_checker(
    parse_flags: Callable[[tuple[str, ...]], Flags], read_puzzle: Callable[[Reader, Flags], Puzzle]
) -> Checker:
    def check(
        test_input: bytes, output: bytes, answer: bytes | None, args: Sequence[str]
    ) -> Outcome:
        try:
            flags = parse_flags(tuple(args))
        except ValueError as error:
            return Outcome(Verdict.JE, str(error), str(error))
        try:
            puzzle = read_puzzle(Reader(test_input, "input"), flags)
        except Fault as fault:
            return _judge_error("the test's input is invalid", fault)
        try:
            _compare_decision(Reader(answer or b"", "answer"), puzzle)
        except Fault as fault:
            return _judge_error("the jury's answer is wrong", fault)
        try:
            remark = puzzle.verify(Reader(output, "output"), UNTRACED)
        except Fault as fault:
            return Outcome(Verdict.WA, fault.message, fault.public_message)
        return Outcome(Verdict.AC, remark, remark)

    return check


def puzzle_explainer(
    parse_flags: Callable[[tuple[str, ...]], Flags], read_puzzle: Callable[[Reader, Flags], Puzzle]
) -> Explainer:
    def explain(
        test_input: bytes, output: bytes, answer: bytes | None, args: Sequence[str]
    ) -> Explanation:
        puzzle = read_puzzle(Reader(test_input, "input"), parse_flags(tuple(args)))
        trace = _record(puzzle, output)
        solution = _record(puzzle, trace.refutation).replay() if trace.refutation else None
        return Explanation(trace.replay(), solution)

    return explain


def _record(puzzle: Puzzle, output: bytes) -> Recorder:
    trace = Recorder()
    try:
        puzzle.verify(Reader(output, "output"), trace)
    except Fault as fault:
        trace.blame(fault.message, in_next_step=bool(fault.place))
    return trace


def refuse_flags(args: tuple[str, ...]) -> None:
    if args:
        raise ValueError(f"this checker takes no flags, but was given {args[0]!r}")


def _compare_decision(answer: Reader, puzzle: Puzzle) -> None:
    word = answer.word()
    if not word:
        return
    says_solvable = word.upper() not in (b"NO", b"NIE")
    if says_solvable and word.upper() != b"YES" and not word.isdigit():
        raise answer.unexpected(word, "a decision or a solution")
    if says_solvable != puzzle.is_solvable():
        truth = "there is no solution" if says_solvable else "a solution exists"
        raise Fault(f"it begins with {quote(word)}, but {truth}")


def _judge_error(cause: str, fault: Fault) -> Outcome:
    return Outcome(Verdict.JE, f"{cause}: {fault.message}", cause)
