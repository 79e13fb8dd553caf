"""The wheel, installed away from the checkout, is the whole product."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import urllib3

from tests.adjudge.solutions import assert_judges_all_three
from tests.running_site import RunningSite

CHECKOUT = Path(__file__).parents[2]


def test_the_wheel_serves_pages_and_judges_all_three_problems(tmp_path):
    def uv(*arguments):
        program = shutil.which("uv") or CHECKOUT / ".tools/bin/uv"
        subprocess.run([program, "--quiet", *arguments], cwd=tmp_path, check=True)

    uv("build", "--wheel", "--out-dir", "dist", CHECKOUT)
    uv("venv", "--python", sys.executable, "env")
    [wheel] = tmp_path.glob("dist/*.whl")
    pinned = ("--constraint", (CHECKOUT / "constraints.txt").as_uri())  # uv splits it at spaces.
    uv("pip", "install", "--compile-bytecode", "--python", "env", *pinned, wheel)

    with RunningSite(tmp_path, from_nothing=True).serving(
        program=tmp_path / "env/bin/adjudge"
    ) as site:
        assert_judges_all_three(site)
        page = urllib3.request("GET", f"{site.url}/problems/excavation").data.decode()
        files = re.findall(r'(?:src|href)="(/[^"]+\.(?:css|js|svg)[^"]*)"', page)
        assert "<math" in page
        assert {urllib3.request("GET", site.url + path).status for path in files} == {200}
