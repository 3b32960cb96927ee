import pytest

from tests.servers import TWO_WORKERS, shared_server


@pytest.fixture(scope="package")
def server(tmp_path_factory):
    with shared_server(tmp_path_factory.mktemp("live"), *TWO_WORKERS) as running:
        yield running
