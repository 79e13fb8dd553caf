"""Courses, for students and for teachers."""
