"""A Python package index in a folder, with libraries made up by the test."""

import hashlib
import io
import tarfile
import zipfile
from functools import cache
from importlib.metadata import distribution

_WHEEL = "Wheel-Version: 1.0\nGenerator: tests\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def _metadata(name, version, needs):
    head = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
    return head + "".join(f"Requires-Dist: {each}\n" for each in needs)


def wheel(name, version, files, needs=()):
    info = f"{name}-{version}.dist-info"
    described = {"METADATA": _metadata(name, version, needs), "WHEEL": _WHEEL, "RECORD": ""}
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for path, text in (files | {f"{info}/{n}": text for n, text in described.items()}).items():
            archive.writestr(zipfile.ZipInfo(path), text)
    return content.getvalue()


@cache
def _pip():
    pip = distribution("pip")
    own = [path for path in pip.files if path.parts[0] == "pip" and path.suffix != ".pyc"]
    return pip.version, wheel("pip", pip.version, {str(path): path.read_binary() for path in own})


class PackageIndex:
    def __init__(self, folder):
        self.folder, self.url = folder, folder.as_uri()
        version, content = _pip()
        self.add("pip", f"pip-{version}-py3-none-any.whl", content)

    def add(self, name, file_name, content, attributes=""):
        folder = self.folder / name
        folder.mkdir(parents=True, exist_ok=True)
        (folder / file_name).write_bytes(content)
        digest = hashlib.sha256(content).hexdigest()
        with (folder / "index.html").open("a") as page:
            page.write(f'<a href="{file_name}#sha256={digest}" {attributes}>{file_name}</a>\n')

    def add_wheel(self, name, version, needs=(), tag="py3-none-any", attributes=""):
        content = wheel(name, version, {f"{name}.py": f"VERSION = {version!r}\n"}, needs)
        self.add(name, f"{name}-{version}-{tag}.whl", content, attributes)

    def add_source(self, name, version, build_script, needs=(), build_needs=()):
        """The script runs first, and then the library is built with the text of its `said`."""
        backend = f"""{build_script}
import zipfile
def build_wheel(folder, *_, **__):
    with zipfile.ZipFile(f"{{folder}}/{name}-{version}-py3-none-any.whl", "w") as made:
        made.writestr("{name}.py", f"SAID = {{said!r}}")
        for file, text in (("METADATA", open("PKG-INFO").read()), ("WHEEL", {_WHEEL!r}), ("RECORD", "")):
            made.writestr(f"{name}-{version}.dist-info/{{file}}", text)
    return "{name}-{version}-py3-none-any.whl"
"""  # noqa: E501
        system = f"requires = {list(build_needs)}\nbuild-backend = 'backend'\nbackend-path = ['.']"
        self.add_archive(
            name,
            version,
            {
                "PKG-INFO": _metadata(name, version, needs),
                "pyproject.toml": f"[build-system]\n{system}\n",
                "backend.py": backend,
            },
        )

    def add_archive(self, name, version, files):
        content = io.BytesIO()
        with tarfile.open(fileobj=content, mode="w:gz") as archive:
            for path, text in files.items():
                member = tarfile.TarInfo(f"{name}-{version}/{path}")
                member.size = len(text.encode())
                archive.addfile(member, io.BytesIO(text.encode()))
        self.add(name, f"{name}-{version}.tar.gz", content.getvalue())
