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
from tests.servers import demo, new_site

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
FOLDERS = ["crosshoc_site", "catalog", "deck", "reviews", "neocrush"]
FOLDERS += ["templates", "static", "fixtures"]
STRANGERS_SETTINGS = {"DJANGO_SETTINGS_MODULE": "crosshoc_site.settings"}
STRANGERS_SETTINGS |= {"REDIS_URL": "", "PYTHONPATH": ""}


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


def assert_serves_the_demo(program, site):
    site.program = program
    with site.serve("--demo") as server, http_client(base_url=server.url) as http:
        assert http.get("/api/games").json()["total"] > 70
        for path in ("/", "/neo-crush/puzzles", "/neo-crush/clubs/1", "/accounts/login/"):
            files = re.findall(r'"(/static/[^"# ]+)"', http.get(path).raise_for_status().text)
            assert files
            assert [file for file in set(files) if not http.get(file).is_success] == []


def test_the_wheel_holds_every_file_of_the_site_and_serves_the_demo(tmp_path):
    """It borrows this environment's libraries and the run's demo, and cannot see the checkout."""
    run(sys.executable, "-m", "venv", "--without-pip", environment := tmp_path / "environment")
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": environment}))
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    with ZipFile(wheel(tmp_path)) as files:
        files.extractall(packages)
        packed = {name.removeprefix("crosshoc_site/_bundled/") for name in files.namelist()}
    found = (path for folder in FOLDERS for path in (ROOT / folder).rglob("*") if path.is_file())
    needed = {str(path.relative_to(ROOT)) for path in found if path.suffix != ".pyc"}
    assert "templates/base.html" in needed
    assert [name for name in needed if name not in packed and "/." not in name] == []
    with new_site(tmp_path, demo) as copy:
        site = Site(tmp_path, copy.environment | STRANGERS_SETTINGS)
        assert_serves_the_demo([environment / "bin/python", "-m", "crosshoc_site"], site)


@pytest.mark.soak
@pytest.mark.parametrize("package", [wheel, repository])
def test_pip_installs_a_copy_that_serves_the_demo(package, tmp_path):
    locked = [f"{each.name}=={each.version}" for each in distributions() if each.name != "crosshoc"]
    (versions := tmp_path / "versions.txt").write_text("\n".join(locked))
    pinned = dict.fromkeys(["PIP_CONSTRAINT", "PIP_BUILD_CONSTRAINT"], str(versions))
    run(sys.executable, "-m", "venv", environment := tmp_path / "environment")
    run(environment / "bin/pip", "install", package(tmp_path), env=os.environ | pinned)
    site = Site(tmp_path, STRANGERS_SETTINGS | {"DATABASE_URL": ""})
    assert_serves_the_demo([environment / "bin/crosshoc"], site)
