import pytest

from crosshoc_site import environment
from crosshoc_site.foundation.files import bucket as buckets
from tests.object_store import NEEDS, WEED, object_store

BACKEND = {"BACKEND": "crosshoc_site.foundation.files.bucket.Bucket"}


@pytest.fixture(scope="session")
def store(tmp_path_factory):
    if not WEED:
        pytest.skip(NEEDS)
    with object_store(tmp_path_factory.mktemp("seaweedfs")) as store:
        yield store


@pytest.fixture
def use_bucket(settings, monkeypatch, tmp_path):
    """Gives this process a bucket, as a machine with a new data folder."""

    def use(url):
        with monkeypatch.context() as patch:
            patch.setenv("CROSSHOC_STORAGE_URL", url)
            settings.BUCKET = environment.bucket()
        uploads = BACKEND | {"OPTIONS": {"folder": "uploads"}}
        settings.STORAGES = settings.STORAGES | {"bucket": BACKEND, "default": uploads}

    settings.DATA_DIR, settings.MEDIA_ROOT = tmp_path, tmp_path / "uploads"
    yield use
    for line in buckets._lines.values():
        line.breaker._failure = None


@pytest.fixture
def place(store, use_bucket):
    use_bucket((place := store.new_bucket()).url)
    return place
