"""The image, run as its own user with the compose file's commands and settings."""

import os
import re
import shlex
import shutil
import signal
import subprocess
from contextlib import ExitStack, contextmanager

import pytest
from websockets.sync.client import connect

from tests import PASSWORD
from tests.databases import own_database
from tests.factories import picture_file
from tests.install.compose import OURS, ROOT, SERVICES, caddy, pool_of, post, started
from tests.install.image import BASE, built, output_of
from tests.live.clients import Socket, close_code
from tests.pooler import Pooler
from tests.processes import eventually, free_port, is_listening

pytestmark = [pytest.mark.soak, pytest.mark.needs_services, pytest.mark.timeout(1800)]

SERVERS = ["pages", "sockets"]
DOCS = (ROOT / "docs/operating.md").read_text()


@pytest.fixture(scope="module")
def image(tmp_path_factory):
    if os.geteuid() or not (shutil.which("buildah") and shutil.which("debootstrap")):
        pytest.skip("this needs root on Debian, and: apt install buildah debootstrap")
    with built(tmp_path_factory.mktemp("image")) as image:
        yield image


class Project:
    """Does what `docker compose` would. Its services share this computer's loopback."""

    def __init__(self, image, folder, pooler):
        self.folder, self.volume = folder, image.new_volume(folder / "volume")
        self.url, self.ports = f"https://localhost:{free_port()}", {n: free_port() for n in OURS}
        self.containers, self.processes = {}, {}
        for name in OURS:
            here = {"DATABASE_URL": pooler.url(pool_of(name)), "REDIS_URL": os.environ["REDIS_URL"]}
            settings = SERVICES[name]["environment"] | here | {"CROSSHOC_SITE_URL": self.url}
            self.containers[name] = image.container(self.volume, settings)

    def _on_loopback(self, name, words):
        return [
            w.replace("0.0.0.0", "127.0.0.1").replace("8000", str(self.ports[name])) for w in words
        ]

    def exec(self, command, **options):
        return output_of(*self.containers["pages"], *shlex.split(command), **options)

    def log(self, name):
        return (self.folder / f"{name}.log").read_text()

    def is_healthy(self, name):
        assert self.processes[name].poll() is None, self.log(name)
        if not is_listening(self.ports[name]):
            return False
        _, *check = self._on_loopback(name, SERVICES[name]["healthcheck"]["test"])
        return output_of(*self.containers[name], *check) == ""

    def stop(self):
        """Return the exit codes. Given SIGTERM itself, buildah would kill its command."""
        for name, process in self.processes.items():
            if process.poll() is None:
                os.kill(int(self.log(name).split()[0]), signal.SIGTERM)
        return [process.wait(60) for process in self.processes.values()]

    @contextmanager
    def up(self):
        with ExitStack() as running:
            for name in OURS:
                words = self._on_loopback(name, SERVICES[name]["command"].split())
                command = [*self.containers[name], "sh", "-c", 'echo $$; exec "$@"', "sh", *words]
                starting = started(command, None, self.folder / f"{name}.log")
                self.processes[name] = running.enter_context(starting)
            running.callback(self.stop)
            eventually(lambda: all(map(self.is_healthy, SERVERS)), 900)
            ports = {name: [self.ports[name]] for name in SERVERS}
            yield running.enter_context(caddy(self.folder, self.url, **ports, data=self.volume))
        for name in OURS:
            assert not re.search("Traceback|Warning", self.log(name)), self.log(name)


@contextmanager
def new_project(image, folder):
    folder.mkdir()
    with own_database() as database, Pooler(database["DATABASE_URL"]) as pooler:
        yield Project(image, folder, pooler)


def from_the_docs(start):
    return re.search(rf"{start} (.*?)(?: &&? docker| <|\n)", DOCS)[1]


def profile_files(browser):
    """The bytes of all that the page of a member with a picture loads."""
    post(browser, "/accounts/login/", login="ada", password=PASSWORD)
    page = browser.get("/accounts/profile/").raise_for_status().text
    paths = set(re.findall(r'"(/(?:static|media)/[^"# ]+)"', page))
    assert {path.split("/")[1] for path in paths} == {"static", "media"}
    answers = {path: browser.get(path).raise_for_status() for path in paths}
    # The proxy has read them from the volume, or it would have asked the pages, which add this.
    assert not any("Referrer-Policy" in answer.headers for answer in answers.values())
    return {path: answer.content for path, answer in answers.items()}


def test_it_is_the_bases_python_with_an_unprivileged_user_and_the_models_libraries(image, tmp_path):
    with new_project(image, tmp_path / "site") as project:
        assert project.exec("python -V").startswith(f"Python {re.search(r'[0-9.]+', BASE)[0]}.")
        assert project.exec("id --user --name") == "crosshoc"
        assert project.exec("find /opt/crosshoc /usr -writable -not -type l") == ""
        project.exec("python -c 'import onnxruntime, tokenizers, huggingface_hub'")
        assert "no issues" in project.exec("crosshoc check --deploy")


def test_a_site_serves_mails_imports_stops_and_comes_back_from_its_backup(image, tmp_path):
    with new_project(image, tmp_path / "old") as old, old.up() as proxy, proxy.visitor() as browser:
        account = {"username": "ada", "email": "ada@example.org", "password": PASSWORD}
        token = browser.post("/api/auth/register", json=account).json()["token"]
        headers = {"Authorization": f"Bearer {token}"}
        post(browser, "/accounts/password/reset/", email=account["email"])
        eventually(lambda: "/accounts/password/reset/key/" in old.log("worker"))
        post(browser, "/accounts/login/", login="ada", password=PASSWORD)
        post(browser, "/accounts/profile/", {"picture": ("a.jpg", picture_file())}, username="ada")
        browser.cookies.clear()
        files = profile_files(browser)

        old.exec("sh -c 'cat > games.csv'", input="title,year\nPaper Moons,2020\n")
        old.exec("crosshoc import_games games.csv")
        assert "Paper Moons" in browser.get("/?q=paper").text

        wish = {"json": {"gameType": "quick_play"}, "headers": headers}
        game = browser.post("/api/neo-crush/games", **wish).json()["id"]
        address = f"{proxy.url.replace('https', 'wss')}/ws/neo-crush/games/{game}"
        with connect(address, ssl=proxy.trust, additional_headers=headers, proxy=None) as line:
            score = (socket := Socket(line)).swap()["score"]
            old.exec(from_the_docs("docker compose exec pages(?= crosshoc backup)"))
            assert old.stop() == [0] * len(OURS)
            assert close_code(socket) == 1012
        with (backup := tmp_path / "site.zip").open("wb") as file:
            subprocess.run(
                [*old.containers["pages"], "cat", "/tmp/site.zip"], stdout=file, check=True
            )

    with new_project(image, tmp_path / "new") as new, backup.open("rb") as file:
        new.exec(from_the_docs("docker compose run --rm -T pages"), stdin=file)
        with new.up() as proxy, proxy.visitor() as browser:
            assert profile_files(browser) == files
            state = browser.get(f"/api/neo-crush/games/{game}", headers=headers).json()
            assert state["players"][0]["score"] == score
