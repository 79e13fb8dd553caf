import json
import subprocess

import pytest

from tests.running_site import ADJUDGE, clean_environment


@pytest.fixture
def adjudge(tmp_path):
    """Runs the real command in an empty folder. With --json, the parsed answer is `.json`."""

    def run(*arguments, path=None, typed="", **settings):
        environment = clean_environment(**settings) | ({"PATH": path} if path else {})
        done = subprocess.run(
            [ADJUDGE, *map(str, arguments)],
            cwd=tmp_path,
            env=environment,
            input=typed,
            start_new_session=True,  # With no terminal, prompts read what is typed here.
            capture_output=True,
            text=True,
            check=False,
        )
        assert "Traceback" not in done.stderr
        done.json = json.loads(done.stdout) if "--json" in arguments and done.stdout else None
        return done

    return run
