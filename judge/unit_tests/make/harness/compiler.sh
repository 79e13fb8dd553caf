#!/bin/sh
# Stands in for the compiler while make runs. It adds the harness and our flags, and keeps errors.
# A linked program goes to `programs`, and leaves behind a script that does nothing, so that a
# makefile which also runs its tests runs no student's code.
case ${0##*/} in *++*) compiler=$ADJUDGE_CXX ;; *) compiler=$ADJUDGE_CC ;; esac
makes=program output=a.out previous=
for word; do
    shift
    case $previous in -o) output=$word ;; esac
    previous=$word
    case $word in
    -c | -S | -E | -M | -MM | -r | -fsyntax-only | --version | -dump* | -print*) makes=other ;;
    -shared) makes=library ;;
    -o?*) output=${word#-o} ;;
    -s | -static | -static-pie | -pie) continue ;;
    esac
    set -- "$@" "$word"
done
inputs=$(printf '%s\n' "$@")
# shellcheck disable=SC2086  # These are lists.
[ $makes != program ] || set -- "$ADJUDGE_HARNESS_FILE" $ADJUDGE_LINK_FLAGS "$@"

messages=$ADJUDGE_ROOT/.messages-$$
# shellcheck disable=SC2086
if ! "$compiler" "$@" $ADJUDGE_FLAGS 2>"$messages"; then
    # After an error, linking would only repeat it.
    [ $makes != other ] && [ -s "$ADJUDGE_ROOT/errors" ] || cat "$messages" >>"$ADJUDGE_ROOT/errors"
    exit 1
fi
kept=$ADJUDGE_ROOT/programs
case $makes in
library) cp "$output" "$kept" ;;
program)
    mv "$output" "$kept/$$"
    printf '%s\n' "$(realpath -m --relative-to="$ADJUDGE_ROOT/.work/tests" "$output")" "$inputs" >"$kept/$$.linked"
    echo '#!/bin/sh' >"$output"
    chmod +x "$output"
    ;;
esac
