"""What staff decide about one submission, one participant, or a rejudge."""

from sqlalchemy import ColumnElement, and_, delete, select
from sqlalchemy.orm import Session

from checkers.outcome import Verdict
from web.access.policy import Policy
from web.accounts.audit import audit
from web.accounts.tables import User
from web.accounts.users import username_key
from web.contests.changes import invalidate_contest, invalidate_participant, invalidate_submissions
from web.contests.clock import lock_unfinalised, set_closing_time
from web.contests.participation import Participation, find_labelled
from web.contests.tables import Clarification, Contest, Participant, TeamMember
from web.core.errors import ConflictError, NotFoundError, UserError
from web.core.names import checked_name, name_key
from web.core.site import Site
from web.core.standings.model import ParticipantKind
from web.submissions.rejudge import start_rejudging
from web.submissions.tables import IS_CURRENT, Judging, Rejudging, Submission


def find_participant(db: Session, contest: Contest, participant_id: int) -> Participant:
    found = db.get(Participant, participant_id)
    if (
        found is None
        or found.contest_id != contest.id
        or found.kind is not ParticipantKind.OFFICIAL
    ):
        raise NotFoundError("There is no such participant.")
    return found


def set_ignored(
    db: Session, user: User, contest: Contest, submission_id: int, is_ignored: bool
) -> None:
    submission = db.get(Submission, submission_id)
    if submission is None or submission.contest_id != contest.id:
        raise NotFoundError("The contest has no such submission.")
    submission.is_ignored = is_ignored
    db.flush()  # The contest's lock comes last.
    lock_unfinalised(db, contest)
    action = "Ignored" if is_ignored else "Stopped ignoring"
    audit(db, user, f"{action} submission #{submission_id}.", contest.id)
    invalidate_submissions(db, [(contest.id, submission_id)])


def set_disqualified(
    db: Session, user: User, contest: Contest, who: Participant, is_disqualified: bool
) -> None:
    lock_unfinalised(db, contest)
    who.is_disqualified = is_disqualified
    action = "Disqualified" if is_disqualified else "Reinstated"
    audit(db, user, f"{action} “{who.name}”.", contest.id)
    invalidate_participant(db, contest.id, who.id)


def rename(
    db: Session, user: User, contest: Contest, who: Participant, name: str, group: str
) -> None:
    name = checked_name(name, "a name", "name")
    group = checked_name(group, "the group’s name", "group", is_needed=False)
    lock_unfinalised(db, contest)
    namesake = (Participant.contest_id == contest.id, Participant.name_key == name_key(name))
    if db.scalar(select(Participant.id).where(*namesake, Participant.id != who.id)):
        raise ConflictError(f"The name “{name}” is taken in this contest.", field="name")
    if (name, group) != (who.name, who.group_name):
        audit(db, user, f"Named “{who.name}” “{name}”, in the group “{group}”.", contest.id)
    who.name, who.name_key, who.group_name = name, name_key(name), group
    invalidate_participant(db, contest.id, who.id)


def remove(db: Session, user: User, contest: Contest, who: Participant) -> None:
    """Their accounts stay, and so do the questions that they asked."""
    lock_unfinalised(db, contest)
    if db.scalar(select(Submission.id).where(Submission.participant_id == who.id).limit(1)):
        raise ConflictError(f"“{who.name}” has submitted, and so can only be disqualified.")
    for clarification in db.scalars(
        select(Clarification).where(Clarification.participant_id == who.id)
    ):
        clarification.participant_id = None
    db.execute(delete(TeamMember).where(TeamMember.participant_id == who.id))
    db.delete(who)
    set_closing_time(db, contest)
    invalidate_contest(db, contest)
    audit(db, user, f"Removed “{who.name}”.", contest.id)


def preview_rejudge(
    policy: Policy,
    site: Site,
    participation: Participation,
    problem: str,
    person: str,
    verdict: str,
) -> Rejudging:
    """An empty choice means any."""
    db, user, contest = policy.db, policy.user, participation.contest
    if contest.finalised_at:
        raise ConflictError("The results are final. Reopen the contest to change them.")
    chosen: list[ColumnElement[bool]] = [Submission.contest_id == contest.id]
    words = []
    if problem:
        labelled = find_labelled(db, participation, problem)
        chosen.append(Submission.problem_id == labelled.record.id)
        words.append(f"to {labelled.label}: {labelled.record.title}")
    if person.strip():
        chosen.append(_is_by(db, contest, person))
        words.append(f"by {person.strip()}")
    if verdict:
        if verdict not in list(Verdict):
            raise UserError(f"A verdict is one of: {', '.join(Verdict)}.", field="verdict")
        judged = select(Submission.id).join(Judging, IS_CURRENT).where(Judging.verdict == verdict)
        chosen.append(Submission.id.in_(judged.where(*chosen).correlate(None)))
        words.append(f"judged {verdict}")
    description = f"Submissions {', '.join(words)}" if words else "All submissions"
    rejudging = Rejudging(contest_id=contest.id, description=description)
    audit(db, user, f"Started a rejudge: {description}.", contest.id)
    start_rejudging(policy, site, rejudging, and_(*chosen))
    return rejudging


def list_rejudgings(db: Session, contest: Contest, limit: int) -> list[Rejudging]:
    own = select(Rejudging).where(Rejudging.contest_id == contest.id)
    return list(db.scalars(own.order_by(Rejudging.id.desc()).limit(limit)))


def find_rejudging(db: Session, contest: Contest, rejudging_id: int) -> Rejudging:
    found = db.get(Rejudging, rejudging_id)
    if found is None or found.contest_id != contest.id:
        raise NotFoundError("There is no such rejudge.")
    return found


def _is_by(db: Session, contest: Contest, person: str) -> ColumnElement[bool]:
    """A name on the board, or else a username."""
    named = (Participant.contest_id == contest.id, Participant.name_key == name_key(person))
    if participant_id := db.scalar(select(Participant.id).where(*named)):
        return Submission.participant_id == participant_id
    if user_id := db.scalar(select(User.id).where(User.username_key == username_key(person))):
        return Submission.user_id == user_id
    raise UserError(f"Nobody is called “{person.strip()[:64]}”.", field="person")
