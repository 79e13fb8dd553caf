"""`build` and `run` scripts that make a program of another protocol speak the legacy one."""

import posixpath
import shlex
from typing import NamedTuple

from problems.export.archive import Archive
from problems.export.programs import stem_of
from problems.model import Program


class _Recipe(NamedTuple):
    endings: tuple[str, ...]
    build: str
    start: str  # $here is the program's folder.


_NATIVE = '"$here/program"'
_CPP = "g++ -O2 -I. -o program {sources} -std=gnu++"
_RECIPES = {
    "cpp": _Recipe((".cpp", ".cc", ".cxx", ".c++", ".C"), f"{_CPP}20 || {_CPP}14", _NATIVE),
    "c": _Recipe((".c",), "gcc -O2 -o program {sources} -lm", _NATIVE),
    "python3": _Recipe((".py", ".py3"), "", 'python3 "$here"/{entry}'),
    "pypy3": _Recipe((".py", ".py3"), "", 'pypy3 "$here"/{entry}'),
    "python2": _Recipe((".py2", ".py"), "", 'python2 "$here"/{entry}'),
    "java": _Recipe((".java",), "javac -encoding UTF-8 {sources}", 'java -cp "$here" {stem}'),
    "pascal": _Recipe((".pas", ".dpr", ".pp"), "fpc -O2 -oprogram {entry}", _NATIVE),
    "rust": _Recipe((".rs",), "rustc -O --edition=2021 -o program {entry}", _NATIVE),
    "go": _Recipe((".go",), "go build -o program {sources}", _NATIVE),
    "javascript": _Recipe((".js",), "", 'node "$here"/{entry}'),
}

# Each expects `start`, and for a scored problem `worth`. These give a test's points, or fail.
_SCORES = """\
give() {
    awk -v points="$1" -v out_of="$2" -v worth="$worth" 'BEGIN {
        if (points !~ /^[-+]?[0-9.]+([eE][-+]?[0-9]+)?$/) exit 1
        if (out_of && (worth == "any" || points < 0 || points > out_of + 0)) exit 1
        printf "%.12f\\n", out_of ? worth * points / out_of : worth == "0.0" ? 0 : points
    }' > "$feedback/score.txt" || exit 1
}
"""
_ARGUMENTS = "input=$1 answer=$2 feedback=$3\nshift 3\n"
_WORTH = "worth=${1#worth=}\nshift\n"
_NEEDS = "case $1 in needs=*) needs=${1#needs=} ;; *) needs=0 ;; esac\n"

_TESTLIB_VERDICT = """\
# Ends the script unless the program accepted with nothing more to say.
conclude() {
    points=$(sed -n -e 's/^points \\([^ ]*\\).*/\\1/p' \\
        -e '1s/^partially correct (\\([0-9]*\\)).*/\\1/p' "$feedback/judgemessage.txt" | head -n 1)
    if [ -n "$points" ] && { [ "$1" = 7 ] || [ "$1" = "$points" ]; }; then
%s
        exit 42
    fi
    case $1 in
        0) ;;
        1 | 2 | 4 | 8) exit 43 ;;
        *) exit 1 ;;
    esac
}
"""
_NO_POINTS = """awk -v points="$points" 'BEGIN { exit points != 0 }' && exit 43"""
_TOO_FEW_POINTS = """awk -v points="$points" -v needs="$needs" -v out_of=%d 'BEGIN {
            exit !(needs > 0 && points + 1e-6 < (out_of ? out_of : needs))
        }' && exit 43"""
_OUT_OF = {"absolute": 0, "fraction": 1, "percent": 100}


def write_adapted(archive: Archive, parent: str, programs: dict[str, Program], body: str) -> None:
    """In `body`, each key of `programs` is a command that starts that program."""
    folder = archive.claim(parent, stem_of(next(iter(programs.values()))))
    build, run = "#!/bin/sh\nset -e\n", '#!/bin/sh\nroot=$(dirname "$0")\n'
    for name, program in programs.items():
        for file, digest in program.files.items():
            archive.add_stored(f"{folder}/{name}/{file}", digest)
        building, starting = _commands(archive, program)
        build += f"(cd {name} && {{ {building}; }})\n" if building else ""
        run += f'{name}() {{ here="$root/{name}"; {starting} "$@"; }}\n'
    archive.add(f"{folder}/build", build)
    archive.add(f"{folder}/run", run + body)


def _commands(archive: Archive, program: Program) -> tuple[str, str]:
    if program.language is None and program.files.keys() & {"build", "run"}:
        return "./build" if "build" in program.files else "", '"$here/run"'
    recipes = [_RECIPES[program.language]] if program.language in _RECIPES else _RECIPES.values()
    for recipe in recipes:
        if sources := sorted(name for name in program.files if name.endswith(recipe.endings)):
            usual = (program.entry, posixpath.basename(program.name), f"main{recipe.endings[0]}")
            entry = next((name for name in usual if name and name in sources), sources[0])
            values = {
                "sources": shlex.join(f"./{name}" for name in sources),
                "entry": shlex.quote(f"./{entry}"),
                "stem": shlex.quote(posixpath.splitext(entry)[0]),
            }
            return recipe.build.format(**values), recipe.start.format(**values)
    archive.warn(f"The `build` and `run` scripts for {program.name} must be finished by hand.")
    return "false", "false"


def testlib_input_body() -> str:
    return 'validator "$@" && exit 42\nexit 43\n'


def testlib_output_body(names: list[str], scale: str | None, *, is_scored: bool) -> str:
    """`names` are those of the interactor, if it is first and so named, and the checkers."""
    if scale is None:
        on_points = 'echo "The scale of these points is unknown." >&2\n        exit 1'
    elif is_scored:
        on_points = f'{_TOO_FEW_POINTS % _OUT_OF[scale]}\n        give "$points" {_OUT_OF[scale]}'
    else:
        on_points = (
            f"awk -v points=\"$points\" 'BEGIN {{ exit points < {_OUT_OF[scale]} }}' || exit 43"
        )
    gives_score = is_scored and scale is not None
    unless_worthless = '[ "$worth" != 0.0 ] && ' if is_scored and scale == "absolute" else ""
    body = _ARGUMENTS + (_WORTH + _NEEDS + _SCORES if gives_score else "")
    body += _TESTLIB_VERDICT % f"        {unless_worthless}{_NO_POINTS}\n        {on_points}"
    body += 'output="$feedback/.output"\ntrap \'rm -f "$output"\' EXIT\n'
    body += ': > "$output"\n' if "interactor" in names else 'cat > "$output"\n'
    for name in names:
        body += (
            f'{name} "$input" "$output" "$answer" 2> "$feedback/judgemessage.txt"\nconclude $?\n'
        )
    return body + ("give 1 1\n" if gives_score else "") + "exit 42\n"


def kattis_scoring_body() -> str:
    """Legacy wants a score.txt for every accepted test, and knows no multiplier."""
    return (
        _ARGUMENTS
        + _WORTH
        + _SCORES
        + """\
checker "$input" "$answer" "$feedback" "$@"
status=$?
[ $status = 42 ] || exit $status
if [ -f "$feedback/score_multiplier.txt" ]; then
    give $(cat "$feedback/score_multiplier.txt") 1
    rm "$feedback/score_multiplier.txt"
elif [ -f "$feedback/score.txt" ]; then
    give $(cat "$feedback/score.txt") 0
else
    give 1 1
fi
exit 42
"""
    )
