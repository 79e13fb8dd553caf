"""Courses: a roster, assignments, and the marks that follow from students' submissions."""
