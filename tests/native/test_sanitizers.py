import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).parent


@pytest.mark.skipif(
    not (os.environ.get("CI") or (sys.platform == "linux" and shutil.which("gcc"))),
    reason="It needs GCC, on Linux.",
)
def test_the_sanitizers_find_nothing(tmp_path):
    library = subprocess.check_output(["gcc", "-print-file-name=libasan.so"], text=True).strip()
    settings = {
        "LD_PRELOAD": library,
        "ASAN_OPTIONS": "detect_leaks=0",
        "PYTHONPATH": str(HERE.parent),
    }
    command = [sys.executable, "-m", "native.sanitized", tmp_path]
    done = subprocess.run(command, env=os.environ | settings, capture_output=True, text=True)
    assert (done.returncode, done.stderr[-4000:]) == (0, "")
    assert int(re.fullmatch(r"(\d+) games\n", done.stdout)[1]) > 100
