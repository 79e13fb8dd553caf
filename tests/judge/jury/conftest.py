import pytest

from tests.jury_packages import Workshop


@pytest.fixture
def workshop(machine, tmp_path):
    return Workshop(machine, tmp_path)
