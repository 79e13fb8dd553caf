"""Prepares and verifies problems, in a process of its own, so that judging goes on."""

import logging
import multiprocessing
import os
import signal
import threading

from judge.engine import prepare_problem, verify_problem
from judge.machine import Machine
from judge.protocol import (
    ClaimedProblemJob,
    FinalProblemJobReport,
    ProblemJobKind,
    ProblemJobReport,
)
from judge.running.outcome import JuryError
from judge.worker.client import (
    FetchingStore,
    NotListeningError,
    ServerClient,
    ServerDownError,
    ServerRefusedError,
    SupersededError,
)
from judge.worker.lease import Lease
from problems.model import Problem

WATCH_INTERVAL_S = 0.2
STOP_PATIENCE_S = 1

log = logging.getLogger(__name__)


def start_problem_job(machine: Machine, client: ServerClient, job: ClaimedProblemJob) -> None:
    """Returns at once. The process ends with the problem job, or with this one."""
    process = multiprocessing.get_context("fork").Process(
        target=lambda: _ProblemJob(machine, client.for_new_process(), job).run(), daemon=True
    )
    process.start()
    threading.Thread(target=process.join, name="reaper", daemon=True).start()


class _ProblemJob:
    def __init__(self, machine: Machine, client: ServerClient, job: ClaimedProblemJob) -> None:
        self._machine, self._client, self._job = machine, client, job
        self._store = FetchingStore(machine.cache_dir / "files", client)
        self._lease = Lease(client, f"chores/{job.job_id}", job)
        self._parent = os.getppid()
        self._is_stopping = False

    def run(self) -> None:
        signal.signal(signal.SIGTERM, self._stop)
        # All problem jobs keep to the same half of the machine; the rest is for submissions.
        cores = sorted(os.sched_getaffinity(0))
        os.sched_setaffinity(0, cores[-max(1, len(cores) // 2) :])
        worker = threading.Thread(target=self._work_and_report, name="problem job", daemon=True)
        with self._lease:
            worker.start()
            while worker.is_alive() and not self._is_stopping and os.getppid() == self._parent:
                worker.join(WATCH_INTERVAL_S)
            self._stop()
            worker.join(STOP_PATIENCE_S)
        # A usual exit would wait for verification's threads, and a test may take minutes.
        os._exit(0)

    def _work_and_report(self) -> None:
        try:
            with self._lease.working(
                lambda: log.info("Problem job %d was stopped.", self._job.job_id)
            ):
                self._lease.report(
                    FinalProblemJobReport(attempt=self._job.attempt, report=self._work())
                )
        except (ServerDownError, ServerRefusedError) as error:
            log.warning("%s", error)

    def _work(self) -> ProblemJobReport:
        try:
            problem = self._store.read_problem(self._job.problem_version)
            if self._job.kind is ProblemJobKind.PREPARE:
                return ProblemJobReport(prepared=self._prepare(problem))
            found = verify_problem(self._machine, problem, self._store, self._take_step)
            return ProblemJobReport(verification=found)
        except JuryError as error:
            return ProblemJobReport(failure=str(error))
        except (NotListeningError, SupersededError):
            raise
        except Exception as error:  # Whatever it is, the author must not be left waiting.
            log.exception("Problem job %d failed.", self._job.job_id)
            return ProblemJobReport(failure=f"The worker failed: {type(error).__name__}: {error}")

    def _prepare(self, problem: Problem) -> str:
        prepared = prepare_problem(self._machine, problem, self._store, self._take_step)
        version = self._store.add_problem(prepared)
        for digest in (*_test_files(prepared) - _test_files(problem), version):
            self._take_step("Sending the new tests to the site")
            self._client.upload(digest, self._store.read(digest))
        return version

    def _take_step(self, step: str) -> None:
        """Called between programs, from any of verification's threads."""
        if self._is_stopping:
            raise SupersededError("the worker is stopping")
        self._lease.show_step(step)

    def _stop(self, *_: object) -> None:
        self._is_stopping = True


def _test_files(problem: Problem) -> set[str]:
    return {digest for test in problem.tests for digest in (test.input, test.answer) if digest}
