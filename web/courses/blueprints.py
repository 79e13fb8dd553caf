"""Every page of courses, for the app to register."""

from web.courses import (
    assignment_views,
    gradebook_views,
    people_views,
    planning_views,
    problem_views,
    review_views,
    views,
)

COURSE_VIEWS = (
    views,
    people_views,
    planning_views,
    assignment_views,
    review_views,
    gradebook_views,
    problem_views,
)
