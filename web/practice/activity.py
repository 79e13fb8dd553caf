from sqlalchemy import exists
from sqlalchemy.orm import aliased

from web.access.activity import Activity
from web.catalog.tables import ProblemRecord
from web.submissions.tables import Submission

_problem = aliased(ProblemRecord)  # The query may have its own.


class PracticeActivity(Activity):
    hidden_problems = ~ProblemRecord.published
    open_to_author = exists().where(_problem.id == Submission.problem_id, _problem.published)

    def count_uses(self, problem: ProblemRecord) -> int:
        return int(problem.published)
