"""What this machine can judge with: its sandbox, its toolchains and its caches."""

import logging
import secrets
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import problems
from judge.compiling.builder import Builder, CompileError
from judge.compiling.environment import Environment, install_libraries
from judge.compiling.program import Executable, Source, submitted_source
from judge.cores import one_core
from judge.feedback.hints import with_encoding_hint
from judge.languages.definition import LanguageError, load_languages
from judge.languages.toolchain import Toolchain, locate
from judge.protocol import LanguageOffer
from judge.sandbox.command import SandboxError
from judge.sandbox.host import Sandbox
from judge.settings import JudgeSettings
from judge.text import shorten
from problems.model import Libraries
from problems.store import FileStore

log = logging.getLogger(__name__)


class BrokenLanguageError(SandboxError):
    """A language's tools are here, but fail on its own program. It is the machine's fault."""

    def __init__(self, language_id: str, cause: str) -> None:
        super().__init__(language_id, cause)
        self.language_id, self.cause = language_id, cause

    def __str__(self) -> str:
        return f"The language {self.language_id} is broken on this machine. {self.cause}"


class Machine:
    """Raises `SandboxError` if it cannot judge safely, `LanguageError` for a bad languages file."""

    def __init__(
        self, settings: JudgeSettings, hidden: Iterable[Path] = (), without: Iterable[str] = ()
    ) -> None:
        self.cache_dir = settings.cache_dir.resolve()
        self.languages = load_languages(settings.languages_file)
        private = [settings.data_dir, self.cache_dir, Path(problems.__file__).parent, *hidden]
        self.sandbox = Sandbox(self.cache_dir, private, without)
        self.builder = Builder(self.sandbox, self.cache_dir)
        self._toolchains: dict[str, Toolchain] = {}

    def toolchain(self, language_id: str) -> Toolchain:
        known = self._toolchains.get(language_id)
        if known and known.is_current():
            return known
        if language_id not in self.languages:
            raise LanguageError(f"{language_id} is not a language that this machine knows")
        language = self.languages[language_id]
        used = self.toolchain(language.uses) if language.uses else None
        self._toolchains[language_id] = locate(language, used)
        return self._toolchains[language_id]

    def build(self, source: Source) -> Executable:
        """A source is at fault only if it fails twice, and its language works in between."""
        if source.language:
            toolchain = self.toolchain(source.language)
            with suppress(CompileError):
                return self.builder.build(toolchain, source, use_warm_cache=True)
            self._confirm(source.language, afresh=True)
            try:
                return self.builder.build(toolchain, source)
            except CompileError as error:
                message = with_encoding_hint(str(error), source.encoding_doubt)
                raise CompileError(message, error.was_stopped) from None
        tools = []
        for language_id in self.languages:
            with suppress(LanguageError):
                tools.append(self.toolchain(language_id))
        return self.builder.build_scripts(source.files, tools)

    def environment(self, libraries: Libraries, store: FileStore) -> Environment:
        python = self.toolchain("python3")
        return install_libraries(
            self.builder, libraries, store, python, python.version(self.cache_dir)
        )

    def prove(self, language_id: str, *, afresh: bool = False) -> LanguageOffer:
        """Runs the language's own adding program, or raises `LanguageError`.

        Unless `afresh`, a program that was compiled earlier will do.
        """
        toolchain = self.toolchain(language_id)
        language = toolchain.language
        source = submitted_source(language, language.proof.encode())
        executable, is_kept = None, False
        try:
            executable = self.builder.build(toolchain, source, salt=secrets.token_hex() * afresh)
            command = executable.command(
                cpu_ms=10_000, wall_ms=30_000, memory_mib=256, output_mib=1
            )
            with one_core(), self.sandbox.open_box(executable.readable) as box:
                run = box.run(command, b"19 23\n")
            if not run.measurement.succeeded or run.stdout.split() != [b"42"]:
                raise LanguageError(
                    f"Its test program did not add 19 and 23 in the sandbox (exit status "
                    f"{run.measurement.exit_code}): {shorten(run.stdout + run.stderr, 600)}"
                )
            is_kept = not afresh
        except (CompileError, SandboxError) as error:
            raise LanguageError(f"Its test program fails in the sandbox: {error}") from error
        finally:
            if executable and not is_kept:
                self.builder.cache.discard(executable.folder)
        return language.offer(toolchain.version(self.cache_dir))

    def rule_out_own_fault(self, failed: Executable, *, afresh: bool) -> None:
        """Raises `BrokenLanguageError` if a program's failure may be its language's."""
        try:
            if failed.language:
                self._confirm(failed.language.id, afresh)
        except BrokenLanguageError:
            self.builder.cache.discard(failed.folder)  # It may have been compiled wrongly.
            raise

    def warm(self, language_id: str) -> None:
        try:
            self.builder.warm(self.toolchain(language_id))
        except (CompileError, LanguageError, SandboxError, OSError) as error:
            log.warning("%s will compile without its warm cache: %s", language_id, error)

    def _confirm(self, language_id: str, afresh: bool) -> None:
        try:
            self.prove(language_id, afresh=afresh)
        except LanguageError as error:
            raise BrokenLanguageError(language_id, str(error)) from error
