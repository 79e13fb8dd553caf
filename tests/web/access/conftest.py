from tests.web.courses.conftest import course, zoe
from tests.web.runs.conftest import doubling, work

__all__ = ["course", "doubling", "work", "zoe"]
