"""Installing as a stranger would, with the newest packages that the ranges allow."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from tests.servers import Site


ROOT = Path(__file__).parents[2]


def run(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert result.returncode == 0, result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The tree as it is now, committed somewhere else."""
    copy = tmp_path_factory.mktemp("repository")
    ignored = shutil.ignore_patterns(".*", "node_modules", "__pycache__", "dist")
    shutil.copytree(ROOT, copy, ignore=ignored, dirs_exist_ok=True)
    author = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
    for step in (["init"], ["add", "."], [*author, "commit", "--no-gpg-sign", "-m", "Test"]):
        run("git", *step, cwd=copy)
    return copy


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    run(sys.executable, "-m", "venv", environment := tmp_path_factory.mktemp("environment"))
    return environment / "bin"


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_serves_the_demo_from_another_folder(
    source, repository, programs, tmp_path
):
    pip, package = programs / "pip", f"git+{repository.as_uri()}"
    if source == "wheel":
        run(pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, repository)
        [package] = tmp_path.glob("*.whl")
    run(pip, "uninstall", "--yes", "crosshoc")
    run(pip, "install", package)
    site = Site(tmp_path, {"DATABASE_URL": "", "REDIS_URL": "", "PYTHONPATH": ""})
    site.program = [os.fspath(programs / "crosshoc")]
    with (
        site.serve("--demo") as server,
        httpx.Client(base_url=server.url, trust_env=False, timeout=30) as http,
    ):
        assert http.get("/api/games").json()["total"] > 70
        for path in ("/", "/neo-crush/puzzles", "/neo-crush/clubs/1", "/accounts/login/"):
            files = re.findall(r'"(/static/[^"# ]+)"', http.get(path).raise_for_status().text)
            assert files
            assert [file for file in set(files) if not http.get(file).is_success] == []
