import pytest

from tests.databases import HAS_SERVICES
from tests.servers import shared_server


@pytest.fixture(scope="package")
def server(tmp_path_factory):
    workers = ["--workers", "2"] if HAS_SERVICES else []
    with shared_server(tmp_path_factory.mktemp("live"), *workers) as running:
        yield running
