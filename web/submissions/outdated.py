"""Whether a result is from before a change to its problem that could alter it."""

from sqlalchemy import and_, exists
from sqlalchemy.orm import aliased

from web.catalog.tables import ProblemRecord, ProblemVersion
from web.submissions.tables import Judging

_then, _now = aliased(ProblemVersion), aliased(ProblemVersion)
_JUDGE_ALIKE = exists().where(
    and_(_then.problem_id == ProblemRecord.id, _then.version == Judging.problem_version),
    and_(_now.problem_id == ProblemRecord.id, _now.version == ProblemRecord.version),
    _then.judging_key == _now.judging_key,
)
# For a query that joins a judging with its problem's record.
IS_OUTDATED = and_(
    Judging.problem_version != ProblemRecord.version,
    ~_JUDGE_ALIKE.correlate(Judging, ProblemRecord),
)
