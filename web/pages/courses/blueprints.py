"""Every page of courses, for the app to register."""

from web.pages.courses import (
    assignment_editor_views,
    assignment_views,
    gradebook_views,
    grading_views,
    problem_views,
    roster_views,
    views,
)

COURSE_VIEWS = (
    views,
    roster_views,
    assignment_editor_views,
    assignment_views,
    grading_views,
    gradebook_views,
    problem_views,
)
