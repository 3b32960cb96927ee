"""What the compose file says, and its proxy on loopback."""

import shutil
import ssl
import subprocess
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx
import pytest
import yaml

from tests.processes import eventually, free_port, is_listening

ROOT = Path(__file__).parents[2]
COMPOSE = yaml.safe_load((ROOT / "docker-compose.yml").read_text())
SERVICES = COMPOSE["services"]
OURS = [name for name, service in SERVICES.items() if "build" in service]
# Keeps Caddy on loopback, and its certificate out of this computer's store.
ON_LOOPBACK = "admin off\nskip_install_trust\ndefault_bind 127.0.0.1\nhttp_port {}"


def pool_of(name):
    return SERVICES[name]["environment"]["DATABASE_URL"].split("@pgbouncer:6432/")[1]


@contextmanager
def started(command, environment, log):
    with (
        log.open("w") as file,
        subprocess.Popen(command, env=environment, stdout=file, stderr=file) as process,
    ):
        try:
            yield process
        finally:
            process.terminate()


@dataclass
class Proxy:
    url: str
    trust: ssl.SSLContext

    def visitor(self, address=None):
        line = httpx.HTTPTransport(verify=self.trust, local_address=address)
        options = {"base_url": self.url, "headers": {"Origin": self.url}, "timeout": 60}
        return httpx.Client(transport=line, trust_env=False, **options)


@contextmanager
def caddy(folder, url, *, pages, sockets, data=None):
    """With the shipped Caddyfile, in front of those ports."""
    if not (program := shutil.which("caddy")):
        pytest.skip("this needs Caddy on PATH. On Debian: apt install caddy")
    own = (ROOT / "Caddyfile").read_text().replace("admin off", ON_LOOPBACK.format(free_port()))
    (config := folder / "Caddyfile").write_text(own)
    settings = {"CROSSHOC_SITE_URL": url, "DATA": data and str(data)}
    for name, ports in [("PAGES", pages), ("SOCKETS", sockets)]:
        settings[name] = " ".join(f"127.0.0.1:{port}" for port in ports)
    assert settings.keys() == SERVICES["proxy"]["environment"].keys()
    settings = {name: value for name, value in settings.items() if value}
    homes = dict.fromkeys(["XDG_DATA_HOME", "XDG_CONFIG_HOME"], str(folder))
    with started([program, "run", "--config", config], settings | homes, folder / "proxy.log"):
        eventually(lambda: list(folder.glob("caddy/certificates/**/localhost.crt")))
        eventually(lambda: is_listening(httpx.URL(url).port))
        root = folder / "caddy/pki/authorities/local/root.crt"
        trust = ssl.create_default_context(cafile=root)
        # websockets' client reads on one thread while it writes on another. With TLS 1.3, that
        # hangs about one connection in 200, whatever is behind Caddy.
        trust.maximum_version = ssl.TLSVersion.TLSv1_2
        yield Proxy(url, trust)


def post(browser, address, files=None, **fields):
    token = browser.get(address).cookies["csrftoken"]
    return browser.post(address, data=fields | {"csrfmiddlewaretoken": token}, files=files)
