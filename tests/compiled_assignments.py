"""Judges hand-ins of assignments in any language. Both are given as {path: text}."""

from textwrap import dedent

from judge.compiling.program import Source
from judge.engine import judge_source


def load(workshop, files):
    return workshop.load({path: text and dedent(text) for path, text in files.items()})


def judge(workshop, problem, files):
    problem = load(workshop, problem) if isinstance(problem, dict) else problem
    encoded = {path: dedent(text).encode() for path, text in files.items()}
    source = Source(problem.languages[0], encoded)
    return judge_source(workshop.machine, problem, workshop.store, source)


def verdicts(report):
    assert report.tests, report.message
    return {test.name: test.verdict.name for test in report.tests}


def messages(report):
    return {test.name: test.message for test in report.tests}


def public_text(report):
    return "\n".join([report.public_message, *(test.public_message for test in report.tests)])
