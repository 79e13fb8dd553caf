"""Compiles the sandbox's C, once for each version of it."""

import hashlib
import shutil
import subprocess
import tempfile
from pathlib import Path

from judge.sandbox.command import SandboxError


def build(name: str, sources: list[Path], flags: list[str], cache_dir: Path) -> Path:
    digest = hashlib.sha256(b"".join(source.read_bytes() for source in sorted(sources))).hexdigest()
    program = cache_dir.resolve() / f"{name}-{digest[:16]}"
    if program.exists():
        return program
    fix = "Run: sudo apt install gcc libc6-dev"
    if not shutil.which("gcc"):
        raise SandboxError(f"The sandbox is built with gcc, which is not installed. {fix}")
    cache_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=cache_dir) as folder:
        built = Path(folder, name)
        units = [str(source) for source in sources if source.suffix == ".c"]
        argv = ["gcc", "-O2", "-o", str(built), *units, *flags]
        compiler = subprocess.run(argv, capture_output=True, text=True, check=False)
        if compiler.returncode:
            raise SandboxError(f"The sandbox did not compile. {fix}\n{compiler.stderr}")
        built.replace(program)
    return program
