"""Names the exception that a program died of, and its usual cause.

Only words from this file are ever said, so a program cannot quote a secret test through them.
"""

import re

_INDEX = "an index past the end of a list, an array or a string"
_DIVISION = "a division or a remainder by zero"
_RECURSION = "recursion that goes too deep or never ends"
_PAST_THE_END = "reading more input than there is"
_NOT_A_NUMBER = "input read as a number that is not one, or is too large"
_ASSERTION = "an assertion that does not hold"
_NO_FILE = "opening a file that the judge does not provide"
_OPEN_FILES = "leaving files open; a program may have 128 at once"
_BAD_LENGTH = "a negative or huge size for an array"
_NOTHING = "using a value that was never set"

_PYTHON = {
    "IndexError": _INDEX,
    "KeyError": "a key that is not in the dictionary or set",
    "ValueError": "input in another shape than the program expects, such as two numbers on a line",
    "EOFError": _PAST_THE_END,
    "StopIteration": _PAST_THE_END,
    "ZeroDivisionError": _DIVISION,
    "RecursionError": f"{_RECURSION}; sys.setrecursionlimit raises the limit of 1,000 calls",
    "TypeError": "mixing types, such as text and numbers, or using None",
    "AttributeError": "a mistyped method, or using None",
    "NameError": "a mistyped name",
    "UnboundLocalError": "assigning to a global variable in a function, without `global`",
    "OverflowError": "a number too large for a float",
    "AssertionError": _ASSERTION,
    "ModuleNotFoundError": "importing a library that the judge does not have",
    "FileNotFoundError": _NO_FILE,
    "NotImplementedError": "a part that has not been written yet",
}
_JVM = {
    "ArrayIndexOutOfBoundsException": _INDEX,
    "StringIndexOutOfBoundsException": _INDEX,
    "IndexOutOfBoundsException": _INDEX,
    "NullPointerException": f"{_NOTHING}, or {_PAST_THE_END}",
    "ArithmeticException": _DIVISION,
    "StackOverflowError": _RECURSION,
    "NumberFormatException": _NOT_A_NUMBER,
    "InputMismatchException": _NOT_A_NUMBER,
    "NoSuchElementException": f"{_PAST_THE_END}, or taking from an empty collection",
    "EmptyStackException": "taking from an empty stack",
    "NegativeArraySizeException": _BAD_LENGTH,
    "ConcurrentModificationException": "changing a collection while looping over it",
    "ClassCastException": "a cast to the wrong type",
    "FileNotFoundException": _NO_FILE,
}
_C = {
    "Assertion": _ASSERTION,
    "stack smashing": "writing past the end of a local array",
    "double free": "freeing twice, or writing past the end of an allocation",
}
_CPP = _C | {
    "std::out_of_range": f"{_INDEX}, or a number too large for stoi",
    "std::length_error": _BAD_LENGTH,
    "std::bad_array_new_length": _BAD_LENGTH,
    "std::invalid_argument": _NOT_A_NUMBER,
}
_USUAL_CAUSES = {
    "python3": _PYTHON,
    "pypy3": _PYTHON,
    "java": _JVM,
    "kotlin": _JVM,
    "c": _C,
    "cpp": _CPP,
    "rust": {
        "index out of bounds": _INDEX,
        "attempt to divide by zero": _DIVISION,
        "ParseIntError": _NOT_A_NUMBER,
        "Option::unwrap": f"{_PAST_THE_END}, or taking from an empty collection",
        "overflowed its stack": _RECURSION,
    },
    "javascript": {
        "Maximum call stack size exceeded": _RECURSION,
        "Invalid array length": _BAD_LENGTH,
        "TypeError": f"{_NOTHING}, or mixing BigInt with other numbers",
        "ReferenceError": "a mistyped name",
    },
    "go": {
        "index out of range": _INDEX,
        "slice bounds out of range": _INDEX,
        "integer divide by zero": _DIVISION,
        "nil pointer dereference": _NOTHING,
        "nil map": "a map that was never made",
        "stack overflow": _RECURSION,
    },
    "pascal": {
        "Runtime error 2": _NO_FILE,
        "Runtime error 106": _NOT_A_NUMBER,
        "Runtime error 200": _DIVISION,
        "Runtime error 201": _INDEX,
        "Runtime error 202": _RECURSION,
        "Runtime error 216": f"a bad pointer, or {_INDEX}",
    },
}
# Python's traceback quotes source lines, which may name other exceptions, but it indents them.
_PYTHON_ENDING = re.compile(rb"^(?:[\w.]+\.)?(\w+)(?::|$)", re.MULTILINE)


def describe_exception(stderr: bytes, language_id: str) -> str:
    """Empty unless it is a known one."""
    causes = _USUAL_CAUSES.get(language_id, {})
    if b"Too many open files" in stderr:
        return f"It reported “Too many open files”, usually from {_OPEN_FILES}."
    if causes is _PYTHON:
        _, traceback, rest = stderr.rpartition(b"Traceback (most recent call last)")
        named = _PYTHON_ENDING.findall(rest)[:1] if traceback else []
    else:
        names = "|".join(map(re.escape, causes))
        named = re.findall(rf"\b(?:{names})\b".encode(), stderr)[-1:]
    name = b"".join(named).decode()
    return f"It reported “{name}”, usually from {causes[name]}." if name in causes else ""
