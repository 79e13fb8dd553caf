"""Starting trials and finding them again. None leaves a mark on any board."""

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session, undefer

from checkers.outcome import Verdict
from judge.protocol import TrialKind, TrialTask
from judge.queue import TRIALS
from web.access.policy import level_for
from web.accounts.tables import User
from web.catalog.feedback import Level
from web.catalog.tables import Listing
from web.core.errors import ForbiddenError, RefusalError
from web.core.rate_limits import RateLimit
from web.core.site import Site
from web.jobs.queue import UNFINISHED
from web.runs.tables import Trial
from web.submissions.history import Entry
from web.submissions.intake import checked_language
from web.submissions.results import Result

RUNS = RateLimit("tries", 30, minutes=1)
SEARCHES = RateLimit("searches", 10, minutes=10)
MAX_TEXT_BYTES = 1 << 20

_SEARCHABLE = (Verdict.WA, Verdict.RTE, Verdict.TLE, Verdict.MLE, Verdict.OLE)
_TRIALS = select(Trial).options(undefer(Trial.report_json))


def start_run(
    db: Session,
    site: Site,
    user: User,
    listing: Listing,
    kind: TrialKind,
    task: TrialTask,
    language: str = "",
    file_name: str = "",
) -> Trial:
    """The caller has checked that the user may read the problem. It replaces their last run."""
    problem = site.manifest(listing.version)
    for name, text in (("input", task.given), ("output", task.output)):
        if len(text) > MAX_TEXT_BYTES:
            raise RefusalError(f"The {name} is too large: the limit is {MAX_TEXT_BYTES >> 20} MiB.")
    if kind is TrialKind.OUTPUT:
        if problem.interactor:
            raise RefusalError("This problem is interactive, so it has no output to check.")
        if level_for(db, user, listing.id) is Level.VERDICT:
            raise ForbiddenError("Staff have switched the playground off for this problem for now.")
        language = ""
    else:
        language = checked_language(db, problem, language, task.source, file_name)
    if kind is TrialKind.SAMPLES and not any(test.is_sample for test in problem.tests):
        raise RefusalError("This problem has no samples to run. Give an input of your own.")
    if not user.is_staff:
        RUNS.spend(db, user.id)
    db.execute(delete(Trial).where(Trial.user_id == user.id, Trial.submission_id.is_(None)))
    return _queue(db, site, Trial(kind=kind, user_id=user.id, language=language), listing, task)


def can_search(site: Site, entry: Entry, shown: Result) -> bool:
    """It goes by what the viewer is shown, or the button would give a hidden verdict away."""
    is_open = shown.feedback is Level.FULL and shown.verdict in _SEARCHABLE
    return is_open and site.manifest(entry.listing.version).search is not None


def start_search(db: Session, site: Site, user: User, entry: Entry, shown: Result) -> Trial:
    """Each search of a submission has the next seed. One under way is not started twice."""
    submission = entry.submission
    if shown.feedback is not Level.FULL:
        raise ForbiddenError("Staff have switched the search off for this problem for now.")
    if not can_search(site, entry, shown):
        raise RefusalError("A search needs a rejected submission, and a problem with a generator.")
    if (last := last_search(db, submission.id)) and last.state in UNFINISHED:
        return last
    if not user.is_staff:
        SEARCHES.spend(db, user.id)
    seed = db.scalars(select(func.count()).where(Trial.submission_id == submission.id)).one()
    trial = Trial(
        kind=TrialKind.SEARCH,
        user_id=user.id,
        submission_id=submission.id,
        language=submission.language,
    )
    task = TrialTask(source=site.store.read(submission.source), seed=seed)
    return _queue(db, site, trial, entry.listing, task)


def last_search(db: Session, submission_id: int) -> Trial | None:
    searches = _TRIALS.where(Trial.submission_id == submission_id)
    return db.scalar(searches.order_by(Trial.id.desc()).limit(1))


def find_run(db: Session, user: User, trial_id: int) -> Trial | None:
    """None once a later run has replaced it."""
    own = (Trial.user_id == user.id, Trial.submission_id.is_(None))
    return db.scalar(_TRIALS.where(Trial.id == trial_id, *own))


def _queue(db: Session, site: Site, trial: Trial, listing: Listing, task: TrialTask) -> Trial:
    trial.problem_id, trial.problem_version = listing.id, listing.version
    trial.task_json = task.model_dump_json()
    db.add(trial)
    db.commit()
    site.waker.wake(TRIALS)
    return trial
