"""Compiles source in a box of its own, once for each text and toolchain."""

import codecs
import fcntl
import hashlib
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path

from judge.build_cache import BuildCache
from judge.cores import one_core
from judge.languages.definition import Values, fill
from judge.languages.jvm import main_class
from judge.languages.toolchain import Toolchain
from judge.program import MIB, Executable, Source
from judge.sandbox.command import Command, Run, Stop
from judge.sandbox.host import Sandbox
from judge.text import shorten

MEMORY_MIB = 2048
FILE_LIMIT_MIB = 256
SCRIPT_TIME_S = 120
MESSAGE_CHARACTERS = 8000


class CompileError(Exception):
    """The source is at fault. The text is the compiler's message."""


class Builder:
    def __init__(self, sandbox: Sandbox, cache_dir: Path) -> None:
        self._sandbox = sandbox
        self._cache_dir = cache_dir
        self.cache = BuildCache(cache_dir / "builds")

    def build(self, toolchain: Toolchain, source: Source) -> Executable:
        language = toolchain.language
        names = source.compiled_names(language)
        if not names:
            raise CompileError(f"There is no {language.name} source file.")
        entry = source.entry_file(language)
        key = _key(toolchain.fingerprint + entry, source.files)
        folder = self.cache.find(key) or self._compile(key, toolchain, source)
        if language.named_by_class:
            preferred = [source.entry or "", Path(entry).stem, "Main"]
            entry = main_class(folder, preferred) or ""
            if not entry:
                raise CompileError("No class has a `public static void main(String[] args)`.")
        values = {**toolchain.values, "program": str(folder), "entry": entry}
        argv, readable = fill(language.run, values), (*toolchain.readable, folder)
        if Path(argv[0]).is_relative_to(folder) and not _can_start(Path(argv[0])):
            raise CompileError(
                "This compiles to a library, not a program. Submit a whole program, with its "
                "main function (in Go, in `package main`)."
            )
        # Kattis's format has a program of several files start among them.
        working_files = source.files if len(source.files) > 1 else {}
        return Executable(language, folder, argv, readable, _env(toolchain, values), working_files)

    def build_scripts(self, files: Mapping[str, bytes], tools: Sequence[Toolchain]) -> Executable:
        """A Kattis program that builds and starts itself, with whichever of `tools` it likes."""
        readable = [path for toolchain in tools for path in toolchain.readable]
        bins = dict.fromkeys([*(str(tool.home / "bin") for tool in tools), "/usr/bin", "/bin"])
        env = {"PATH": ":".join(bins)}
        key = _key("".join(tool.fingerprint for tool in tools), files)
        # Through `env`, a script with no #! line is still given to the shell.
        argv = ["/usr/bin/env", "./build"] if "build" in files else []
        folder = self.cache.find(key) or self._run(key, argv, env, files, readable, SCRIPT_TIME_S)
        if not (folder / "run").exists():
            raise CompileError("The build script left no file named `run`.")
        return Executable(None, folder, ["/usr/bin/env", f"{folder}/run"], [*readable, folder], env)

    def warm(self, toolchain: Toolchain) -> None:
        """Builds what speeds the language's compiler up, unless that is done or under way."""
        warmth, key = toolchain.language.warm, _warm_key(toolchain)
        if not warmth or self.cache.find(key):
            return
        with (self._cache_dir / f"{key}.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not self.cache.find(key):
                files = {name: text.encode() for name, text in warmth.files.items()}
                argv, env = fill(warmth.build, toolchain.values), _compile_env(toolchain)
                self._run(key, argv, env, files, toolchain.readable, SCRIPT_TIME_S)

    def _compile(self, key: str, toolchain: Toolchain, source: Source) -> Path:
        language, names = toolchain.language, source.compiled_names(toolchain.language)

        def attempt(words: Sequence[str], warm_folders: Sequence[Path] = ()) -> Path:
            values: Values = {
                **toolchain.values,
                "sources": [_as_argument(name) for name in names],
                "entry": _as_argument(source.entry_file(language)),
                "warm": "".join(map(str, warm_folders)),
            }
            readable = [*toolchain.readable, *warm_folders]
            argv, env = fill(words, values), _compile_env(toolchain)
            return self._run(key, argv, env, source.files, readable, language.compile_time_s)

        warmth = language.warm
        if (
            warmth
            and all(re.match(warmth.only_if.encode(), source.files[name]) for name in names)
            and (warm_folder := self.cache.find(_warm_key(toolchain)))
        ):
            try:
                return attempt(warmth.compile, [warm_folder])
            except CompileError:
                pass  # Only the plain compiler's word counts against a source.
        return attempt(language.compile)

    def _run(
        self,
        key: str,
        argv: Sequence[str],
        env: Mapping[str, str],
        files: Mapping[str, bytes],
        readable: Iterable[Path],
        time_s: int,
    ) -> Path:
        open_box = partial(self._sandbox.open_box, building=True, compiling="build" not in files)
        with one_core(), open_box(readable) as box:
            for name, content in files.items():
                box.scratch.put(name, content)
            if argv:
                limits = (time_s * 1000, time_s * 3000, MEMORY_MIB * 1024, FILE_LIMIT_MIB * MIB)
                run = box.run(Command(argv, *limits, env=env))
                if not run.measurement.succeeded:
                    message = _explain(run, time_s, files.values())
                    raise CompileError(message.replace(f"{box.scratch.path}/", ""))
            return self.cache.add(key, box.scratch)


def _explain(run: Run, time_s: int, contents: Iterable[bytes]) -> str:
    printed = shorten(run.stdout[:MIB] + run.stderr, MESSAGE_CHARACTERS)
    stopped = {
        Stop.CPU: f"Compiling took more than {time_s} s.",
        Stop.WALL: f"Compiling took more than {time_s} s.",
        Stop.MEMORY: f"Compiling took more than {MEMORY_MIB} MiB of memory.",
        Stop.OUTPUT: f"The compiler printed more than {FILE_LIMIT_MIB} MiB.",
        Stop.NONE: "" if printed else f"The compiler failed (status {run.measurement.exit_code}).",
    }.get(run.measurement.stop, "The compiler was stopped for starting too much.")
    hint = ""
    if "\\ufeff" in printed and any(text.startswith(codecs.BOM_UTF8) for text in contents):
        hint = "This compiler takes no byte order mark. Save the file as UTF-8 without BOM."
    elif re.search(r"(for encoding|Non-|valid |')utf-?8", printed, re.IGNORECASE):
        hint = "This compiler takes only UTF-8, in comments too. Save the file as UTF-8."
    elif "relocation truncated to fit" in printed:
        hint = "The global arrays take gigabytes. Make them fit the memory limit."
    elif "File size limit exceeded" in printed:
        hint = f"The compiled program would be over {FILE_LIMIT_MIB} MiB."
    return "\n".join(filter(None, (stopped, hint, printed)))


def _can_start(program: Path) -> bool:
    if not program.is_file():
        return False
    with program.open("rb") as file:
        return file.read(4).startswith((b"\x7fELF", b"#!"))


def _as_argument(name: str) -> str:
    return f"./{name}" if name.startswith(("-", "@")) else name


def _env(toolchain: Toolchain, values: Values) -> dict[str, str]:
    return {name: fill([text], values)[0] for name, text in toolchain.language.env.items()}


def _compile_env(toolchain: Toolchain) -> dict[str, str]:
    values = {**toolchain.values, "memory_mib": str(MEMORY_MIB)}
    return {"PATH": f"{toolchain.home}/bin:/usr/bin:/bin", **_env(toolchain, values)}


def _warm_key(toolchain: Toolchain) -> str:
    return f"warm-{toolchain.fingerprint}"


def _key(recipe: str, files: Mapping[str, bytes]) -> str:
    digests = sorted((name, hashlib.sha256(text).hexdigest()) for name, text in files.items())
    return hashlib.sha256(repr((recipe, digests)).encode()).hexdigest()[:40]
