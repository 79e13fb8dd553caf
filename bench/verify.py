"""Times `adjudge verify` on packages: python -m bench.verify PACKAGE..."""

import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import click

from adjudge.errors import DONE, REJECTED
from judge.cores import core_count

_ADJUDGE = [sys.executable, "-c", "import adjudge.cli; adjudge.cli.main()"]


def _children_cpu_s() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _figures(wall_s: float, cpu_s: float) -> str:
    return f"{wall_s:7.1f} s wall {cpu_s:7.1f} s CPU {cpu_s / wall_s / core_count():5.0%} busy"


def _verify(package: Path) -> tuple[float, float, str]:
    """Its wall time, its CPU time and what it found. The cache starts empty."""
    with tempfile.TemporaryDirectory() as cache:
        started_s, cpu_s = time.perf_counter(), _children_cpu_s()
        done = subprocess.run(
            [*_ADJUDGE, "verify", "--json", package.resolve()],
            env=os.environ | {"ADJUDGE_CACHE_DIR": cache},
            capture_output=True,
            text=True,
            check=False,
        )
        wall_s, cpu_s = time.perf_counter() - started_s, _children_cpu_s() - cpu_s
    if done.returncode not in (DONE, REJECTED) or not done.stdout:
        raise click.ClickException(f"{package}: {done.stderr}")
    found = json.loads(done.stdout)
    counts = (f"{len(found[part])} {part}" for part in ("solutions", "errors", "warnings"))
    return wall_s, cpu_s, f"limit {found['time_limit_ms']} ms, {', '.join(counts)}"


@click.command()
@click.argument("packages", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
def main(packages: tuple[Path, ...]) -> None:
    """Verifies each package in turn. "Busy" is the share of all cores' time that was used."""
    total_wall_s = total_cpu_s = 0.0
    for package in packages:
        wall_s, cpu_s, found = _verify(package)
        click.echo(f"{package.resolve().name:<24}{_figures(wall_s, cpu_s)}  {found}")
        total_wall_s, total_cpu_s = total_wall_s + wall_s, total_cpu_s + cpu_s
    click.echo(f"{f'All, on {core_count()} cores':<24}{_figures(total_wall_s, total_cpu_s)}")


if __name__ == "__main__":
    main()
