"""Compiles an assignment's Python files once, so that a hand-in's run needs no source of theirs."""

import ast
import marshal
import sys
import traceback
from pathlib import Path

from _pytest.assertion.rewrite import rewrite_asserts

from .placeholders import FILL_NAME

_GUARD = "try: pass\nexcept BaseException: {fill}(globals(), {module!r}, {names!r})"


def main() -> None:
    """Writes PATH.code beside each file named. Those after `--` need not be valid Python."""
    divider = sys.argv.index("--")
    for index, path in enumerate(sys.argv[1:], 1):
        try:
            if index != divider:
                Path(f"{path}.code").write_bytes(_compiled(path))
        except (SyntaxError, ValueError) as error:
            if index < divider:
                sys.exit(f"{path}:\n{''.join(traceback.format_exception_only(error))}")


def _compiled(path: str) -> bytes:
    source = Path(path).read_bytes()
    tree = ast.parse(source, path)
    guarded = [each for each in tree.body if _may_be_missing(each)]
    rewrite_asserts(tree, source, path)
    tree.body = [_with_guard(each) if each in guarded else each for each in tree.body]
    return marshal.dumps(compile(tree, path, "exec", dont_inherit=True))


def _may_be_missing(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.ImportFrom):
        return not statement.level and statement.module != "__future__"
    return isinstance(statement, ast.Import)


def _with_guard(statement: ast.stmt) -> ast.stmt:
    assert isinstance(statement, ast.Import | ast.ImportFrom)
    names = [(alias.name, alias.asname) for alias in statement.names]
    text = _GUARD.format(fill=FILL_NAME, module=getattr(statement, "module", None), names=names)
    [guard] = ast.parse(text).body
    assert isinstance(guard, ast.Try)
    for node in ast.walk(guard):
        ast.copy_location(node, statement)
    guard.body = [statement]
    return guard
