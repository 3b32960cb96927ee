import pytest
from playwright.sync_api import expect

from tests.servers import demo, demo_login, shared_server

pytestmark = pytest.mark.both_databases


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    with shared_server(tmp_path_factory.mktemp("importing"), "--demo", template=demo) as running:
        yield running


def test_staff_import_a_file_in_the_background_and_see_a_price_preview(page):
    username, password = demo_login("staff")
    page.goto("/admin/")
    page.locator("[name=login]").fill(username)
    page.get_by_label("Password").fill(password)
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Import games").click()
    data = b"title;kind;year\nPeat Bog;RPG;2020\n;RPG;2021\n"
    page.get_by_label("File").set_input_files(
        {"name": "bog.csv", "mimeType": "text/csv", "buffer": data}
    )
    page.get_by_role("button", name="Upload and preview").click()
    page.get_by_label("kind").select_option("genres")
    page.get_by_label("Add new games as drafts").check()
    page.get_by_role("button", name="Preview again").click()
    expect(page.get_by_role("row", name="Peat Bog 2020 RPG")).to_be_visible()
    page.get_by_role("button", name="Import").click()
    expect(page.get_by_text("The import is done")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the problems").click()
    assert "3,there is no title" in download.value.path().read_text()

    page.get_by_role("link", name="See this source").click()
    page.get_by_role("link", name="Peat Bog").click()
    expect(page.locator(".price-preview")).to_contain_text("RPG’s $69")
    page.locator("#id_genre_links-0-genre").select_option(label="Casual")
    expect(page.locator(".price-preview")).to_contain_text("$12 a month")

    page.goto("/admin/catalog/importjob/")
    page.get_by_role("link", name="bog.csv").click()
    page.get_by_role("link", name="Undo this import").click()
    expect(page.get_by_text("To remove: Peat Bog (2020)")).to_be_visible()
    page.get_by_role("button", name="Undo the import").click()
    expect(page.get_by_text("Removed: Peat Bog (2020)")).to_be_visible()


def test_imported_games_show_up_on_the_running_site(new_page, server):
    page = new_page(is_painted=True)
    long_title = (
        "The Extraordinarily Long-Winded Chronicles of Somewhere: Definitive Anniversary Edition"
    )
    rows = [f"Mosslight,2013,{platform},Role-Playing,91," for platform in ("PC", "PS3")]
    rows += [
        f"{long_title},2014,PC,Racing,70,",
        "Mosslight 2,2015,PC,Puzzle,70,https://127.0.0.1:1/gone.jpg",
    ]
    (server.site.folder / "list.csv").write_text(
        "\n".join(["name,year,console,genre,metascore,cover", *rows])
    )
    page.goto("/")

    assert "3 games added" in server.site.run("import_games", "list.csv").stdout

    page.goto("/?year_max=2015")
    expect(page.get_by_role("searchbox")).to_have_attribute("placeholder", "Search 81 games")
    expect(page.locator(".card")).to_have_count(3)
    expect(page.locator("[data-has-stand-in]")).to_have_count(0)
    assert page.locator(".cover span").evaluate_all(
        "all => all.length > 0 && all.every(s => s.scrollHeight <= s.clientHeight)"
    )
    page.get_by_role("link", name="Mosslight", exact=True).click()
    expect(page.locator(".facts")).to_contain_text("PC, PS3")
    expect(page.locator("#reviews")).to_contain_text("No member has reviewed this game")
