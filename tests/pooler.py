"""A real PgBouncer on loopback, with the compose file's own pgbouncer.ini."""

import os
import shutil
import subprocess
from configparser import ConfigParser
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

from psycopg.conninfo import conninfo_to_dict

from tests import PASSWORD
from tests.processes import eventually, free_port, is_listening

INI = Path(__file__).parents[1] / "pgbouncer.ini"
# Whatever a session keeps between transactions is then always lost, and not just on a busy day.
FORGETFUL = {"server_reset_query_always": 1, "server_round_robin": 1}


class Pooler:
    """Its pools lead to the database at `url`."""

    def __init__(self, url, pool_size=None, **settings):
        self.port, self._folder = free_port(), TemporaryDirectory()
        folder = Path(self._folder.name)
        self._ini, self._log = folder / INI.name, folder / "log"
        (users := folder / "userlist.txt").write_text(f'"crosshoc" "{PASSWORD}"\n')
        (config := ConfigParser(interpolation=None)).read(INI)
        target = conninfo_to_dict(url) | ({"pool_size": pool_size} if pool_size else {})
        for name, line in config["databases"].items():
            pool = dict(pair.split("=") for pair in line.split()) | target
            config["databases"][name] = " ".join(f"{key}={value}" for key, value in pool.items())
        here = {"listen_addr": "127.0.0.1", "listen_port": self.port, "auth_file": users}
        config.read_dict({"pgbouncer": here | settings})
        with self._ini.open("w") as file:
            config.write(file)
        # It refuses to run as root.
        self._user = "nobody" if os.geteuid() == 0 else None
        if self._user:
            shutil.chown(folder, self._user)

    def url(self, pool="crosshoc"):
        return f"postgres://crosshoc:{quote(PASSWORD)}@127.0.0.1:{self.port}/{pool}"

    def start(self):
        program = shutil.which("pgbouncer") or shutil.which("pgbouncer", path="/usr/sbin")
        assert program, "This needs PgBouncer. On Debian: apt install pgbouncer"
        with self._log.open("a") as log:
            self._process = subprocess.Popen([program, self._ini], user=self._user, stderr=log)
        eventually(lambda: self._process.poll() is not None or is_listening(self.port))
        assert self._process.poll() is None, self._log.read_text()

    def stop(self):
        self._process.kill()
        self._process.wait()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *exception):
        self.stop()
        self._folder.cleanup()
