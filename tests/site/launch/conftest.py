import pytest

from tests.foundation.test_mail import configure, tls  # noqa: F401


@pytest.fixture(autouse=True)
def _own_data_folder(db, clock, settings, tmp_path):
    (tmp_path / "data").mkdir()
    settings.DATA_DIR = tmp_path / "data"


@pytest.fixture
def expect(staff_client):
    """Opens the page, holds one check to a state and to words, and returns the page's text."""

    def expect(title, state, *words):
        page = staff_client.get("/admin/launch/?all")
        [result] = [row["result"] for row in page.context["rows"] if row["check"].title == title]
        assert result.state == state, result
        assert bool(result.mend) == (state != "Passed")
        assert all(each in f"{result.finding} {result.mend}" for each in words), result
        if result.link and result.link.url.startswith("/"):
            assert staff_client.get(result.link.url).status_code == 200
        return page.text

    return expect
