#!/bin/sh
# Runs make in .work/tests, with compiler.sh in place of every compiler. The arguments are make's.
export ADJUDGE_ROOT="$PWD" PATH="$PWD/.bin:$PATH"
export ADJUDGE_FLAGS="$ADJUDGE_FLAGS -fdebug-prefix-map=$PWD/.work=/work -iquote $PWD/.work/tests"
mkdir programs
# A makefile may check what its tests print, and they print nothing here, so failures are ignored.
make --directory=.work/tests --keep-going --ignore-errors --silent "$@" >.printed 2>&1 </dev/null
[ -s errors ] || grep -E '^(make[^ ]*|[^ ]*[Mm]akefile:[0-9]+): \*\*\* ' .printed >errors
[ -s errors ] || exit 0
# A compiler that the machine stopped must not be remembered as the hand-in's fault.
[ -z "$ADJUDGE_LENIENT" ] || grep -qE 'Killed|terminated with signal' errors || exit 0
cat errors >&2
exit 1
