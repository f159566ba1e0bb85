import shutil

import pytest
from hosting.visitors import EXAMPLE


@pytest.fixture
def pack(tmp_path):
    return shutil.copytree(EXAMPLE, tmp_path / "keepers", ignore=shutil.ignore_patterns(".*"))
