import pytest

from tests.servers import shared_server


@pytest.fixture(scope="package")
def server(tmp_path_factory):
    with shared_server(tmp_path_factory.mktemp("live")) as running:
        yield running
