"""Problems made in memory, and a short way to judge a source against one."""

from judge.compiling.program import submitted_source
from judge.engine import judge_source
from problems.model import Group, Limits, Problem, Test


def make_problem(store, cases, *, time_ms=1000, memory_mib=256, output_mib=8, **fields):
    """`cases` are pairs of input and answer, as text."""
    tests = tuple(
        Test(name=f"secret/{n}", input=store.add(given.encode()), answer=store.add(answer.encode()))
        for n, (given, answer) in enumerate(cases, 1)
    )
    limits = Limits(time_ms=time_ms, memory_mib=memory_mib, output_mib=output_mib)
    return Problem(slug="small", title="Small", limits=limits, root=Group(members=tests), **fields)


def judge(machine, store, problem, language, source):
    content = source if isinstance(source, bytes) else source.encode()
    return judge_source(
        machine, problem, store, submitted_source(machine.languages[language], content)
    )
