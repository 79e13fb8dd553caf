"""Whether this machine should take work, and which of its languages still work."""

import logging
import multiprocessing
import os
import shutil
import tempfile
import time
from pathlib import Path
from typing import NoReturn

from judge.languages.definition import LanguageError
from judge.machine import Machine
from judge.protocol import BrokenLanguage, WorkerStatus
from judge.sandbox.command import SandboxError

MIN_FREE_MIB = 32
MAX_CAUSE_BYTES = 1000
PROOF_INTERVAL_S = 5

log = logging.getLogger(__name__)


def disk_trouble(cache_dir: Path) -> str:
    """Empty if there is none."""
    inner = filter(os.path.exists, (cache_dir / "files", cache_dir / "builds"))
    for folder in (Path(tempfile.gettempdir()), cache_dir, *inner):
        try:
            if shutil.disk_usage(folder).free < MIN_FREE_MIB << 20:
                return f"The disk that holds {folder} has under {MIN_FREE_MIB} MiB free."
            with tempfile.TemporaryFile(dir=folder, buffering=0) as probe:
                probe.write(b"\n")
        except OSError as error:
            return f"Nothing can be written in {folder}: {error.strerror}."
    return ""


class WorkerHealth:
    """Processes that are forked after this was made all see what any of them finds."""

    def __init__(self, machine: Machine, at_start: WorkerStatus) -> None:
        self._machine, self._at_start = machine, at_start
        self._causes = {
            offer.id: multiprocessing.RawArray("c", MAX_CAUSE_BYTES) for offer in at_start.languages
        }

    def status(self) -> WorkerStatus:
        offers = [(offer, self._cause(offer.id)) for offer in self._at_start.languages]
        changes = {
            "languages": [offer for offer, cause in offers if not cause],
            "broken": [BrokenLanguage(offer=each, cause=cause) for each, cause in offers if cause],
            "trouble": disk_trouble(self._machine.cache_dir),
        }
        return self._at_start.model_copy(update=changes)

    def find_broken(self, suspect: str) -> None:
        """After a fault of the machine's. If the suspect works, the checker's language may not."""
        if suspect in self._causes and (self._cause(suspect) or not self._prove(suspect)):
            return
        for language in self._causes:
            if language != suspect and not self._cause(language):
                self._prove(language)

    def watch_for_repairs(self) -> NoReturn:
        while True:
            time.sleep(PROOF_INTERVAL_S)
            for language in filter(self._cause, self._causes):
                self._prove(language)

    def _prove(self, language: str) -> bool:
        cause = ""
        try:
            self._machine.prove(language, afresh=True)
        except (LanguageError, SandboxError, OSError) as error:
            cause = str(error)
        if cause and not self._cause(language):
            log.warning("%s has stopped working, and is no longer offered. %s", language, cause)
        elif self._cause(language) and not cause:
            log.warning("%s works, and is offered again.", language)
        self._causes[language].value = cause.encode(errors="replace")[: MAX_CAUSE_BYTES - 1]
        return not cause

    def _cause(self, language: str) -> str:
        """Why it does not work, or nothing."""
        cause: bytes = self._causes[language].value
        return cause.decode(errors="ignore")
