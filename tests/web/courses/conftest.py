import pytest

from tests.web.courses.teaching import CourseClient, root_of


@pytest.fixture
def course(web, staff):
    """Its lecturer is not staff. The public problem `lab` has an easy and a hard group."""
    web.add_problem("lab", root=root_of(web.site.store))
    return CourseClient(web, staff, web.person("lecturer"), grace_days="2")


@pytest.fixture
def zoe(course):
    return course.add("zoe")
