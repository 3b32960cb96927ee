import subprocess
import sys

import pytest


@pytest.mark.needs_services
def test_a_short_run_of_chaos_loses_nothing():
    command = [sys.executable, "-m", "benchmarks.chaos", "--kills", "2"]
    result = subprocess.run(command, capture_output=True, text=True, timeout=900, check=False)
    assert result.returncode == 0, result.stdout + result.stderr
