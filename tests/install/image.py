"""The Dockerfile under buildah, on a base made from Debian's packages. It needs no registry."""

import re
import shutil
import ssl
import subprocess
from contextlib import contextmanager
from pathlib import Path

from tests.install.compose import ROOT

[BASE] = set(re.findall(r"^FROM (\S+)", (ROOT / "Dockerfile").read_text(), re.MULTILINE))
# The release that has the base's Python, and what the base adds to the least of Debian.
DEBIAN, PACKAGES = "trixie", "python3-pip,python-is-python3,ca-certificates,netbase,tzdata"
CERTIFICATES = "/etc/ssl/certs/ca-certificates.crt"
PATH = "/usr/local/bin:/usr/sbin:/usr/bin"


def output_of(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert result.returncode == 0, result.stdout[-3000:] + result.stderr[-3000:]
    return result.stdout.strip()


def _mirror():
    wanted = ["Label: Debian", "Created-By: Packages"]
    return output_of("apt-get", "indextargets", "--format", "$(REPO_URI)", *wanted).split()[0]


def _reaching_the_index():
    """With this computer's certificates, and the index that its pip is set to."""
    settings = dict.fromkeys(["SSL_CERT_FILE", "PIP_CERT"], CERTIFICATES)
    own = output_of("python3", "-m", "pip", "config", "list")
    if indexes := re.findall(r"\.index-url='(.*)'", own):
        settings |= dict.fromkeys(["PIP_INDEX_URL", "UV_DEFAULT_INDEX"], indexes[-1])
    return settings


class Image:
    def __init__(self, folder):
        self._folder = folder
        self._buildah = ["buildah", "--root", folder / "store", "--runroot", folder / "state"]

    def _do(self, *arguments):
        return output_of(*self._buildah, *arguments)

    def build(self):
        self._make_base()
        # Unlike a runtime such as crun, a chroot asks nothing of this computer's cgroups.
        self._do("build", "--isolation=chroot", "--pull-never", "--tag=crosshoc", ROOT)

    def _make_base(self):
        root = self._folder / "debian"
        flags = ["--variant=minbase", f"--include={PACKAGES}"]
        output_of("debootstrap", *flags, DEBIAN, root, _mirror())
        # The real base has neither, and pip may install into its Python.
        for path in [root / "etc/mime.types", *root.glob("usr/lib/python3*/EXTERNALLY-MANAGED")]:
            path.unlink()
        shutil.copy(ssl.get_default_verify_paths().cafile or CERTIFICATES, f"{root}{CERTIFICATES}")
        self._do("add", base := self._do("from", "scratch"), root, "/")
        self._do("config", *_flags(_reaching_the_index() | {"PATH": PATH}), base)
        self._do("commit", "--rm", base, f"docker.io/library/{BASE}")
        shutil.rmtree(root)

    def new_volume(self, folder):
        """Docker gives a new volume the owner, mode and files of the folder that it covers."""
        files = Path(self._do("mount", self._do("from", "--pull-never", "crosshoc")))
        output_of("cp", "--archive", files / "data", folder)
        return folder

    def container(self, volume, environment):
        """Return the start of a command that runs in a new one, as the image's own user."""
        name = self._do("from", "--pull-never", "crosshoc")
        flags = ["--isolation=chroot", f"--volume={volume}:/data", *_flags(environment)]
        return [*self._buildah, "run", *flags, name, "--"]

    def remove(self):
        self._do("rm", "--all")
        self._do("rmi", "--all", "--force")


def _flags(environment):
    return [f"--env={name}={value}" for name, value in environment.items()]


@contextmanager
def built(folder):
    image = Image(folder)
    try:
        image.build()
        yield image
    finally:
        image.remove()
