"""Links as they arrive from systems that have none."""

import posixpath
import re
from collections.abc import Callable

from problems.decoding import decode

MAX_FLATTENED_BYTES = 255
MAX_LINK_HOPS = 16
IN_A_CIRCLE = "these links go round in a circle"
WAS_FLATTENED = "holds only another file's path, so it was read as a link"

_RELATIVE_PATH = re.compile(rb"(?:[^\x00-\x1f/]+/)*[^\x00-\x1f/]*[^\x00-\x20/.]/?")


def flattened_target(
    path: str, content: bytes, is_file: Callable[[str], bool], is_folder: Callable[[str], bool]
) -> str | None:
    """On Windows, Git and unzipping turn a link into a file that holds the target's path.

    The two functions take such a path. A test that only resembles one, as the answer `02` does
    beside a test of that name, is no link.
    """
    if not _RELATIVE_PATH.fullmatch(content):
        return None
    target = decode(content)
    ending, target_ending = (posixpath.splitext(each)[1] for each in (path, target.rstrip("/")))
    if not ending:
        is_link = is_folder(target) or ("/" in target and is_file(target))
    elif ending == target_ending:
        is_link = target.startswith("../") or is_file(target)
    else:
        is_link = bool(target_ending) and "/" in target and is_file(target)
    is_itself = posixpath.normpath(target) == posixpath.basename(path)
    return target if is_link and not is_itself else None
