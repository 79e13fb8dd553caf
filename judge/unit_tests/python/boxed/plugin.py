"""Has pytest find or run the tests of one request, and reports each to the judge."""

import hashlib
import inspect
import os
import sys
import traceback
from collections import defaultdict
from collections.abc import Generator, Iterable
from os import _exit
from resource import RUSAGE_CHILDREN, RUSAGE_SELF, getrusage
from signal import ITIMER_PROF, SIGPROF, setitimer, signal
from types import FrameType
from typing import Any
from unittest import SkipTest

import pytest
from _pytest.terminal import TerminalReporter

from .importing import Importer, ImportHangsError
from .messages import as_text, describe_error, describe_places
from .tampering import Watch

MAX_NAME_CHARACTERS = 200
_MAX_FAILURES = 5  # Of one test's subtests.
_FAILURES = (AssertionError, pytest.fail.Exception)
_SKIPS = (SkipTest, pytest.skip.Exception, pytest.xfail.Exception)

Wrapper = Generator[None, Any, None]


def name_of(node_id: str) -> str:
    name = as_text(node_id).removeprefix("tests/")
    if len(name) <= MAX_NAME_CHARACTERS:
        return name
    return f"{name[: MAX_NAME_CHARACTERS - 12]}...{hashlib.sha256(name.encode()).hexdigest()[:8]}]"


class Plugin:
    def __init__(self, importer: Importer, watch: Watch) -> None:
        self._importer, self._watch = importer, watch
        self._request, self._reporter = importer.request, importer.reporter
        self._is_finding = self._request["action"] == "find"
        self._names: list[str] = []  # Those that a failure now would be reported for.
        self._started_ms = 0
        self._failures: list[tuple[str, str]] = []
        self._compared: tuple[object, ...] = ()
        self._error: BaseException | None = None
        self._has_passed = False

    def begin(self, names: list[str]) -> None:
        self._names, self._started_ms = names, _cpu_ms()
        self._failures, self._compared, self._has_passed = [], (), False
        self._error = self._importer.last_error = self._importer.placeholders.used = None
        self._reporter.send("start", names=names)
        signal(SIGPROF, self._time_out)
        setitimer(ITIMER_PROF, self._request["time_ms"] / 1000)

    def fail(self, error: BaseException) -> None:
        self._end(*self._describe(error))

    @pytest.hookimpl(trylast=True)
    def pytest_configure(self, config: pytest.Config) -> None:
        """Standard output is for what the tests print."""
        plugins, nowhere = config.pluginmanager, open(os.devnull, "w")  # noqa: PTH123, SIM115
        plugins.unregister(name="terminalreporter")
        plugins.register(TerminalReporter(config, nowhere), "terminalreporter")

    @pytest.hookimpl(hookwrapper=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> Wrapper:
        if not isinstance(collector, pytest.Module | pytest.Class):
            yield
            return
        if isinstance(collector, pytest.Module):
            _forget_namesake(str(collector.path))
        prefix = f"{name_of(collector.nodeid)}::"
        self.begin([name for name in self._request["names"] if name.startswith(prefix)])
        outcome = yield
        if outcome.excinfo:  # Such as SystemExit, which would end the collection of other files.
            error = outcome.excinfo[1]
            outcome.force_result(pytest.CollectReport(collector.nodeid, "failed", "", []))
            self.fail(error)
        elif not (report := outcome.get_result()).passed:
            if error := self._importer.last_error:
                self.fail(error)
            else:
                self._end("error", f"{prefix[:-2]}: {report.longreprtext[-2000:]}")

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> None:
        self._importer.placeholders.is_collecting = False
        if self._is_finding:
            for item in session.items:
                file = item.nodeid.partition("::")[0]
                self._reporter.send("note", names=[name_of(item.nodeid), file], message="found")
        else:
            chosen = self._choose(session.items)
            for (name, item), following in zip(chosen, [*chosen[1:], None], strict=False):
                self._run(name, item, following[1] if following else None)
        self._reporter.send("done")
        _exit(0)

    @pytest.hookimpl(tryfirst=True)
    def pytest_pyfunc_call(self, pyfuncitem: pytest.Function) -> bool | None:
        """Runs a plain `async def` test. One that a plugin takes is no coroutine by now."""
        if (
            not inspect.iscoroutinefunction(pyfuncitem.obj)
            or "anyio_backend" in pyfuncitem.funcargs
        ):
            return None
        import asyncio

        arguments = {name: pyfuncitem.funcargs[name] for name in pyfuncitem._fixtureinfo.argnames}
        asyncio.run(pyfuncitem.obj(**arguments))
        return True

    def pytest_assertrepr_compare(self, left: object, right: object) -> None:
        self._compared = (left, right)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_makereport(self, call: pytest.CallInfo[None]) -> Wrapper:
        yield
        self._error = call.excinfo.value if call.excinfo else None

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        """A test passes only if it ran, and every part and subtest of it passed."""
        error, self._error = self._error, None
        subtest = getattr(report, "context", None)
        if report.passed and not error:
            self._has_passed |= report.when == "call" and not subtest
        elif len(self._failures) < _MAX_FAILURES:
            if error and not isinstance(error, pytest.FixtureLookupError):
                status, text = self._describe(error)
            else:
                status, text = report.outcome, report.longreprtext[-2000:]
            if subtest:
                text = f"Subtest {(report.head_line or '').partition(' ')[2]}: {text}"
            self._failures.append(("failed" if status == "passed" else status, text))

    def _run(self, name: str, item: pytest.Item, following: pytest.Item | None) -> None:
        self.begin([name])
        try:
            item.config.hook.pytest_runtest_protocol(item=item, nextitem=following)
        except BaseException as error:  # pytest has given up, so the rest need a new session.
            self.fail(error)
            _exit(0)
        parameters = getattr(getattr(item, "callspec", None), "params", {}).values()
        function, owner = getattr(item, "function", None), getattr(item, "cls", None)
        if lack := self._importer.placeholders.lack_of(function, owner, parameters):
            self.fail(lack)
        elif replaced := self._watch.replaced(self._importer.is_own_file):
            self._end("failed", f"The code replaced {replaced}, so the test cannot be trusted.")
        elif self._failures or not self._has_passed:
            status = self._failures[0][0] if self._failures else "skipped"
            self._end(status, "\n\n".join(text for _, text in self._failures))
        else:
            self._end("passed", "")

    def _choose(self, items: list[pytest.Item]) -> list[tuple[str, pytest.Item]]:
        """A case's name may come from the hand-in's values, so its position also identifies it."""
        by_name = {name_of(item.nodeid): item for item in items}
        found, known = _by_function(by_name), _by_function(self._request["all_names"])
        for function, names in known.items():
            if len(names) == len(found[function]) and set(names) != set(found[function]):
                by_name |= zip(names, [by_name[name] for name in found[function]], strict=True)
        return [(name, by_name[name]) for name in self._request["names"] if name in by_name]

    def _describe(self, error: BaseException) -> tuple[str, str]:
        if isinstance(error, ImportHangsError):
            return "timeout", f"Importing {error} never ends."
        text = describe_error(error, self._importer.root, self._compared)
        if isinstance(error, _SKIPS):
            return "skipped", str(error)[:500]
        if isinstance(error, MemoryError):
            return "memory", text
        return "failed" if isinstance(error, _FAILURES) else "error", text

    def _time_out(self, _: int, frame: FrameType | None) -> None:
        frames = reversed([*traceback.walk_stack(frame)])
        self._end("timeout", describe_places(frames, self._importer.root))
        _exit(0)

    def _end(self, status: str, message: str) -> None:
        setitimer(ITIMER_PROF, 0)
        self._reporter.send(
            "note" if self._is_finding else "result",
            names=self._names,
            status=status,
            message=as_text(message),
            cpu_ms=_cpu_ms() - self._started_ms,
            memory_kib=getrusage(RUSAGE_SELF).ru_maxrss,
        )


def _cpu_ms() -> int:
    usages = (getrusage(RUSAGE_SELF), getrusage(RUSAGE_CHILDREN))
    return int(sum(usage.ru_utime + usage.ru_stime for usage in usages) * 1000)


def _by_function(names: Iterable[str]) -> dict[str, list[str]]:
    grouped = defaultdict(list)
    for name in names:
        grouped[name.partition("[")[0]].append(name)
    return grouped


def _forget_namesake(path: str) -> None:
    """A hidden test file may be named as a visible one is, which pytest would refuse."""
    name = path.rpartition("/")[2].removesuffix(".py")
    if getattr(sys.modules.get(name), "__file__", path) != path:
        del sys.modules[name]
