"""Marks a pile of students' files with no site: who handed in what, its mark, and feedback."""
