"""Installing as a stranger would, but with the locked versions, which no new release can change."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
from importlib.metadata import distributions
from pathlib import Path
from zipfile import ZipFile

import pytest

from tests.processes import Site, http_client

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]


def run(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert result.returncode == 0, result.stderr
    return result.stdout


def wheel(folder):
    run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder, cwd=ROOT)
    [built] = folder.glob("*.whl")
    return built


def repository(folder):
    """The tree as it is now, committed somewhere else."""
    ignored = shutil.ignore_patterns(".*", "node_modules", "__pycache__", "dist")
    shutil.copytree(ROOT, copy := folder / "repository", ignore=ignored)
    author = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
    for step in (["init"], ["add", "."], [*author, "commit", "--no-gpg-sign", "-m", "Test"]):
        run("git", *step, cwd=copy)
    return f"git+{copy.as_uri()}"


def assert_serves_the_demo(program, folder):
    site = Site(folder, {"DATABASE_URL": "", "REDIS_URL": "", "PYTHONPATH": ""})
    site.program = program
    with site.serve("--demo") as server, http_client(base_url=server.url) as http:
        assert http.get("/api/games").json()["total"] > 70
        for path in ("/", "/neo-crush/puzzles", "/neo-crush/clubs/1", "/accounts/login/"):
            files = re.findall(r'"(/static/[^"# ]+)"', http.get(path).raise_for_status().text)
            assert files
            assert [file for file in set(files) if not http.get(file).is_success] == []


def test_the_wheel_holds_all_that_the_demo_needs(tmp_path):
    """It borrows this environment's libraries, and cannot see the checkout."""
    run(sys.executable, "-m", "venv", "--without-pip", environment := tmp_path / "environment")
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": environment}))
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    with ZipFile(wheel(tmp_path)) as files:
        files.extractall(packages)
    assert_serves_the_demo([environment / "bin/python", "-m", "crosshoc_site"], tmp_path)


@pytest.mark.soak
@pytest.mark.parametrize("package", [wheel, repository])
def test_pip_installs_a_copy_that_serves_the_demo(package, tmp_path):
    locked = [f"{each.name}=={each.version}" for each in distributions() if each.name != "crosshoc"]
    (versions := tmp_path / "versions.txt").write_text("\n".join(locked))
    pinned = dict.fromkeys(["PIP_CONSTRAINT", "PIP_BUILD_CONSTRAINT"], str(versions))
    run(sys.executable, "-m", "venv", environment := tmp_path / "environment")
    run(environment / "bin/pip", "install", package(tmp_path), env=os.environ | pinned)
    assert_serves_the_demo([environment / "bin/crosshoc"], tmp_path)
