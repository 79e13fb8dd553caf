"""What all hand-ins share: the class path, and class archives that speed up the JVM."""

import io
import shlex
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from judge.compiling.builder import SCRIPT_TIME_S, CompileError, build_key
from judge.languages.definition import LanguageError
from judge.machine import Machine
from judge.running.outcome import JuryError
from problems.model import Files
from problems.store import FileStore

JARS = Path("/usr/share/java")
ENV = {"LC_ALL": "C.UTF-8"}
_FIX = "To get it: sudo apt install junit5 junit4 libassertj-core-java libhamcrest-java"
_PLATFORM = (
    *("junit-jupiter-api", "junit-jupiter-params", "junit-jupiter-engine", "junit-vintage-engine"),
    *("junit-platform-commons", "junit-platform-engine", "junit-platform-launcher"),
    *("opentest4j", "apiguardian-api"),
)
_JUNIT4 = "junit4"
_ASSERTIONS = ("hamcrest-all", "assertj-core")
_LAUNCHER = "org/junit/platform/launcher/Launcher.class"
_SOURCES = Path(__file__).with_name("java")
_JVM_FLAGS = (
    *("-XX:+IgnoreUnrecognizedVMOptions", "-XX:+UseSerialGC", "-XX:ActiveProcessorCount=1"),
    *("-XX:-UsePerfData", "-XX:-UseContainerSupport", "-Xlog:disable", "-Dfile.encoding=UTF-8"),
    *("-Duser.language=en", "-Duser.country=US", "-Duser.home=.", "-Duser.name=box"),
    "-Djava.awt.headless=true",
)
_OWN_FLAGS = {
    "Compile": ("-XX:TieredStopAtLevel=1", "-Xmx1g", "-Xmn64m", "-Xss64m"),
    # Without the last, an exception that is thrown often loses its message and its stack.
    "Run": ("-ea", "-Xmn32m", "-Xss8m", "-XX:-OmitStackTraceInFastThrow"),
}
_USUAL_REQUEST = "\n".join(
    (
        *("word", "run", "adjudge.Usual adjudge.Usual$Older"),
        *(f"adjudge.Usual.{name}" for name in ("passes", "fails", "cases[1]", "Older.fails")),
        "\n",
    )
)


@dataclass(frozen=True)
class Tools:
    java: Path
    class_path: tuple[Path, ...]
    readable: tuple[Path, ...]
    archives: Path | None = None

    def argv(self, main: str, *flags: str, folders: tuple[Path, ...] = ()) -> list[str]:
        """Of the class of that name in java/. `folders` come last, so they can replace nothing."""
        archive = [f"-XX:SharedArchiveFile={self.archives}/{main}.jsa"] * bool(self.archives)
        class_path = ":".join(map(str, (*self.class_path, *folders)))
        flags = (*_JVM_FLAGS, *_OWN_FLAGS[main], *archive, *flags)
        return [str(self.java), *flags, "-cp", class_path, f"adjudge.{main}"]


def machine_jar(name: str) -> Path:
    if not (jar := JARS / f"{name}.jar").exists():
        raise LanguageError(f"JUnit cannot run on this machine, which has no {jar}. {_FIX}")
    return jar


def jar_version(name: str) -> str:
    """Debian also keeps each jar under a name with its version."""
    return "".join(
        jar.stem[len(name) + 1 :] for jar in sorted(JARS.glob(f"{name}-[0-9]*.jar"))[-1:]
    )


def find_tools(machine: Machine, jars: Files, store: FileStore) -> Tools:
    toolchain = machine.toolchain("java")
    platform = [machine_jar(name) for name in _PLATFORM]
    junit4, assertions = machine_jar(_JUNIT4), [machine_jar(name) for name in _ASSERTIONS]
    assertions += JARS.glob("byte-buddy.jar")  # Newer AssertJ needs it.
    platform += JARS.glob("univocity-parsers.jar")  # For @CsvSource.
    runner = _build_runner(machine, [*platform, junit4, *assertions])
    own = _keep_jars(machine, jars, store)
    # Only a whole JUnit 5 can replace the machine's, whose parts work with no other version's.
    has_launcher = own and own[0].with_name("launcher").exists()
    middle = (*own, junit4) if has_launcher else (*platform, junit4, *own)
    class_path = (runner, *middle, *assertions)
    readable = (*toolchain.readable, runner.parent, *(jar.parent for jar in own[:1]))
    tools = Tools(toolchain.home / "bin" / "java", class_path, readable)
    archives = _build_archives(machine, tools)
    return Tools(tools.java, class_path, (*readable, archives), archives)


def _identify(paths: tuple[Path, ...] | list[Path]) -> str:
    """A class archive is void once one of its jars has been written again."""
    return repr([(path, path.stat().st_mtime_ns) for path in paths])


def _build_runner(machine: Machine, jars: list[Path]) -> Path:
    toolchain = machine.toolchain("java")
    sources = {f".java/{path.name}": path.read_bytes() for path in _SOURCES.glob("*.java")}
    script = (
        'javac -J-XX:TieredStopAtLevel=1 -J-XX:-UsePerfData -XDstringConcat=inline -cp "$0" '
        "-d .classes .java/* && jar -J-XX:-UsePerfData c0f runner.jar -C .classes ."
    )
    argv = ["/bin/sh", "-c", script, ":".join(map(str, jars))]
    env = {**ENV, "PATH": f"{toolchain.home}/bin"}
    key = build_key(toolchain.fingerprint + script + _identify(jars), sources)
    try:
        folder = machine.builder.build_once(
            key, argv, env, lambda: sources, toolchain.readable, SCRIPT_TIME_S
        )
    except CompileError as error:
        raise LanguageError(f"The JUnit runner does not compile here. {_FIX}\n{error}") from error
    return folder / "runner.jar"


def _keep_jars(machine: Machine, jars: Files, store: FileStore) -> list[Path]:
    names = {f"{number}.jar": path for number, path in enumerate(sorted(jars))}

    def files() -> Mapping[str, bytes]:
        found = {name: store.read(jars[path]) for name, path in names.items()}
        for name, path in names.items():
            try:
                if _LAUNCHER in zipfile.ZipFile(io.BytesIO(found[name])).namelist():
                    found["launcher"] = b""
            except zipfile.BadZipFile as error:
                raise JuryError(f"{path} is not a jar: {error}") from error
        return found

    if not jars:
        return []
    key = build_key(f"jars {sorted(jars.items())}", {})
    folder = machine.builder.build_once(key, [], {}, files, [], SCRIPT_TIME_S)
    return [folder / name for name in names]


def _build_archives(machine: Machine, tools: Tools) -> Path:
    """Java before 13 makes none, and then runs without them."""
    compiling, running = (
        shlex.join(tools.argv(main, f"-XX:ArchiveClassesAtExit=../{main}.jsa"))
        for main in ("Compile", "Run")
    )
    script = f"cd .usual; {compiling} strict; {running} <>request; true"
    files = {
        ".usual/.tests/Usual.java": (_SOURCES / "Usual.java").read_bytes(),
        ".usual/request": _USUAL_REQUEST.encode(),
    }
    key = build_key(script + _identify((tools.java, *tools.class_path)), files)
    argv = ["/bin/sh", "-c", script]
    return machine.builder.build_once(key, argv, ENV, lambda: files, tools.readable, SCRIPT_TIME_S)
