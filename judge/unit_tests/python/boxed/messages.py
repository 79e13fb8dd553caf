"""Words a test's failure. The judge adds the source under each line that names a place."""

import re
import reprlib
import traceback
from collections.abc import Iterable
from itertools import groupby
from types import FrameType

MAX_CHARACTERS = 3000
_MAX_PLACES = 8
_OPTION_HINT = re.compile(
    r"\n +(?=\n)|\n *Use -v+ to get .*|,? use '?-v+'? to show| Set self.maxDiff to .*"
)
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_NO_INPUT = (
    "There is no more input. Code that asks for input as soon as its file is imported belongs "
    'under `if __name__ == "__main__":`.'
)

_short = reprlib.Repr()
_short.maxlist = _short.maxtuple = _short.maxset = _short.maxdict = 40
_short.maxstring = _short.maxother = _short.maxlong = 600


def describe_error(error: BaseException, root: str, compared: tuple[object, ...] = ()) -> str:
    """`compared` are the two sides of the last comparison that failed in an `assert`."""
    text = "".join(traceback.format_exception_only(type(error), error)).strip()
    text = re.sub(r"^AssertionError: (?=assert )", "", _OPTION_HINT.sub("", text))
    text = _cut(_COLOUR.sub("", text).replace(root, ""))
    if isinstance(error, EOFError) and "reading a line" in text:
        text += f"\n{_NO_INPUT}"
    if compared and isinstance(error, AssertionError) and "..." in text:
        left, right = (_cut(_short.repr(side), 800) for side in compared)
        text += f"\nLeft:  {left}\nRight: {right}"
    return f"{text}\n{describe_places(traceback.walk_tb(error.__traceback__), root)}".strip()


def describe_places(frames: Iterable[tuple[FrameType, int]], root: str) -> str:
    """Takes the outermost first, and gives the innermost first. Libraries' frames are left out."""
    places = [
        f"At {frame.f_code.co_filename[len(root) :]}, line {line}, in {frame.f_code.co_name}"
        for frame, line in frames
        if frame.f_code.co_filename.startswith(root)
    ]
    places = [place.removesuffix(", in <module>") for place, _ in groupby(reversed(places))]
    if len(places) > _MAX_PLACES:
        places[_MAX_PLACES - 2 : -1] = ["[...]"]
    return "\n".join(places)


def as_text(text: str) -> str:
    """JSON cannot carry half of a surrogate pair."""
    return text.encode(errors="backslashreplace").decode()


def _cut(text: str, limit: int = MAX_CHARACTERS) -> str:
    return text if len(text) <= limit else f"{text[:limit]} [...]"
