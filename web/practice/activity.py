from sqlalchemy import and_, select

from web.access.activity import VIEWER_ID, Activity, Condition
from web.catalog.tables import ProblemRecord
from web.submissions.tables import Submission

_PUBLISHED = select(ProblemRecord.id).where(ProblemRecord.published).correlate(None)


class PracticeActivity(Activity):
    own_submissions = and_(Submission.user_id == VIEWER_ID, Submission.problem_id.in_(_PUBLISHED))

    def hidden_problems(self) -> Condition:
        return ~ProblemRecord.published

    def count_uses(self, problem: ProblemRecord) -> int:
        return int(problem.published)
