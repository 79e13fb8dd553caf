"""One pass over one package. The store gains nothing until the whole package has proved sound."""

import hashlib
import posixpath
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path

from problems.faults import Faults
from problems.model import Test
from problems.reading.listing import READ_ERRORS, File, list_package
from problems.reading.text import lacks_last_newline, normalise, with_last_newline
from problems.reading.tree import Tree, build_tree
from problems.store import CHUNK_BYTES, DamagedFileError, FileStore

MAX_SOURCE_BYTES = 4 << 20  # Settings and source code, which are read whole.
_LFS_POINTER = b"version https://git-lfs.github.com/spec/"


class Reader:
    def __init__(self, tree: Tree, faults: Faults, closing: ExitStack) -> None:
        self.tree = tree
        self._closing = closing
        self._sizes_bytes: dict[str, int] = {}
        self.faults = faults
        self._pending: dict[str, tuple[str, Callable[[], Iterable[bytes]]]] = {}
        self._digests: dict[tuple[File, bool, bool], str] = {}
        self.unended: dict[str, str] = {}  # By digest, the paths of tests with no last newline.
        self._changed_tests: dict[str, list[str]] = defaultdict(list)

    def read(self, path: str, max_bytes: int = MAX_SOURCE_BYTES) -> bytes:
        if path in self.tree.files and self.tree.files[path].size_bytes > max_bytes:
            self.faults.error(path, f"is over {max_bytes >> 10:,} KiB, the limit for such a file")
            return b""
        return b"".join(self._chunks(path))

    def read_start(self, path: str) -> bytes:
        return next(self._chunks(path), b"")

    def read_text(self, path: str, max_bytes: int = MAX_SOURCE_BYTES) -> str:
        text = b"".join(normalise([self.read(path, max_bytes)], set())).decode(errors="replace")
        if "\ufffd" in text:
            line = text.count("\n", 0, text.index("\ufffd")) + 1
            self.faults.warn(path, f"line {line} is not UTF-8, so letters were lost; save as UTF-8")
        return text

    def keep_bytes(self, content: bytes) -> str:
        digest = hashlib.sha256(content).hexdigest()
        self._pending[digest] = ("", lambda: [content])
        return digest

    def keep(self, path: str) -> str:
        return self._keep(path, is_test=False)

    def keep_test(self, path: str, *, ends_line: bool = False) -> str:
        """Keeps an input, an answer or an output, with its line ends normalised."""
        return self._keep(self._follow_flattened_link(path), is_test=True, ends_line=ends_line)

    def keep_folder(self, folder: str) -> dict[str, str]:
        return {name: self.keep(f"{folder}/{name}") for name in self.tree.walk(folder)}

    def room_for_answers_mib(self, tests: Iterable[Test], at_least_mib: int) -> int:
        """An output limit for a package that states none: twice its longest answer."""
        longest = max((self._sizes_bytes.get(test.answer or "", 0) for test in tests), default=0)
        return max(at_least_mib, -(-2 * longest >> 20))

    def unpack_beside(self, path: str) -> None:
        """Adds the files of a zip inside the package, as if it had been unpacked where it lies."""
        copy = self._closing.enter_context(tempfile.NamedTemporaryFile())  # noqa: SIM115
        copy.writelines(self._chunks(path))
        copy.flush()
        inner = build_tree(list_package(Path(copy.name), path, self.faults, self._closing))
        folder = posixpath.dirname(path)
        files = {posixpath.join(folder, name): file for name, file in inner.files.items()}
        self.tree = Tree(self.tree.files | files)

    def finish(self, store: FileStore) -> None:
        for change, paths in sorted(self._changed_tests.items()):
            self.faults.warn_of_all(paths, change)
        self.faults.raise_errors()
        for digest, (path, chunks) in self._pending.items():
            if digest not in store:
                try:
                    store.add_chunks(chunks(), digest)
                except DamagedFileError:
                    self.faults.refuse(path, "changed while it was being read")

    def _keep(self, path: str, *, is_test: bool, ends_line: bool = False) -> str:
        file = self.tree.files.get(path)
        if file is None:
            self.faults.error(path, "is missing")
            return self.keep_bytes(b"")
        key = (file, is_test, ends_line)
        if key not in self._digests:
            changes: set[str] = set()

            def chunks() -> Iterable[bytes]:
                read = normalise(self._chunks(path), changes) if is_test else self._chunks(path)
                return with_last_newline(read, changes) if ends_line else read

            hasher, chunk = hashlib.sha256(), b""
            for index, chunk in enumerate(filter(None, chunks())):
                if index == 0 and chunk.startswith(_LFS_POINTER):
                    report = self.faults.error if is_test else self.faults.warn
                    report(path, "is a Git LFS pointer, not the file; run `git lfs pull`")
                hasher.update(chunk)
            for change in changes:
                self._changed_tests[change].append(path)
            if is_test and lacks_last_newline(chunk):
                self.unended[hasher.hexdigest()] = path
            self._digests[key] = hasher.hexdigest()
            self._sizes_bytes[hasher.hexdigest()] = file.size_bytes
            self._pending[hasher.hexdigest()] = (path, chunks)
        return self._digests[key]

    def _follow_flattened_link(self, path: str) -> str:
        """On Windows, Git and unzipping turn a link into a file that holds the target's path."""
        seen = {path}
        while path in self.tree.files and self.tree.files[path].size_bytes < 256 and len(seen) < 8:
            text = self.read(path).decode(errors="replace")
            target = posixpath.normpath(posixpath.join(posixpath.dirname(path), text))
            if (
                target in seen
                or target not in self.tree.files
                or posixpath.splitext(target)[1] != posixpath.splitext(path)[1]
            ):
                break
            self._changed_tests["holds only another test's path; it was read as a link"].append(
                path
            )
            seen.add(target)
            path = target
        return path

    def _chunks(self, path: str) -> Iterator[bytes]:
        if path not in self.tree.files:
            self.faults.error(path, "is missing")
            return
        try:
            with self.tree.files[path].open() as file:
                yield from iter(lambda: file.read(CHUNK_BYTES), b"")
        except READ_ERRORS as error:
            self.faults.error(path, f"cannot be read: {error}")
