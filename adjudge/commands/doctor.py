import sys

import click
from rich.text import Text

from adjudge.errors import DONE, REJECTED
from adjudge.judging_machine import prove_languages
from adjudge.output import json_option, out, print_json, progress
from judge.languages.definition import LanguageError
from judge.machine import Machine
from judge.sandbox.command import SandboxError
from judge.sandbox.host import LAYERS, tracing_trouble
from judge.settings import JudgeSettings
from judge.unit_tests.registry import FRAMEWORKS

_LAYER_PURPOSES = {
    "seccomp": "allows only harmless system calls",
    "landlock": "confines programs to their own files",
    "namespaces": "bubblewrap hides the machine's files, processes and network",
}


@click.command("doctor")
@json_option
def command(as_json: bool) -> None:
    """Show the sandbox layers, languages and test frameworks that work here.

    Each that does not comes with its fix. Exits with 1 if this machine cannot judge at all.
    """
    try:
        machine = Machine(JudgeSettings())
    except SandboxError as error:
        sections = {"sandbox": [_line("sandbox", False, str(error))], "languages": []}
        sections["frameworks"] = []
    else:
        missing = machine.sandbox.missing
        with progress.status("Trying each language"):
            proofs = prove_languages(machine, afresh=True)
        sections = {
            "sandbox": [
                _line(layer, layer not in missing, missing.get(layer, _LAYER_PURPOSES[layer]))
                for layer in LAYERS
            ],
            "languages": [
                _line(name, False, proof)
                if isinstance(proof, str)
                else _line(name, True, f"{proof.name} {proof.version}")
                for name, proof in proofs.items()
            ],
            "frameworks": [_framework_line(machine, name) for name in FRAMEWORKS],
        }
    if trouble := tracing_trouble():
        sections["sandbox"].append(_line("ptrace", False, trouble))
    can_judge = any(line["ok"] for line in sections["languages"])
    if as_json:
        print_json({"ok": can_judge, **sections})
    else:
        for title, lines in sections.items():
            out.print(title.capitalize(), style="bold")
            for line in lines:
                mark = ("  ok  ", "green") if line["ok"] else ("  no  ", "yellow")
                out.print(Text.assemble(mark, f"{line['name']:<12}{line['message']}"))
        out.print(f"This machine {'can' if can_judge else 'cannot'} judge.")
    sys.exit(DONE if can_judge else REJECTED)


def _framework_line(machine: Machine, name: str) -> dict[str, object]:
    try:
        with progress.status(f"Trying {name}"):
            return _line(name, True, FRAMEWORKS[name].prove(machine))
    except (LanguageError, SandboxError) as error:
        return _line(name, False, " ".join(str(error).split()))


def _line(name: str, ok: bool, message: str) -> dict[str, object]:
    return {"name": name, "ok": ok, "message": message}
