from datetime import date

import pytest
from django.contrib.admin.models import LogEntry
from django_tasks_db.models import DBTaskResult
from pytest_django.asserts import assertContains, assertNotContains

from catalog.models import Game, Lookup, Provider
from catalog.providers import jobs
from tests.catalog.providers.conftest import NAMES, enrich, fresh, turn_on, work
from tests.catalog.providers.fake import CLIENT_ID, KEY, SECRET
from tests.factories import make_game
from tests.guards.forms import edit_form
from tests.guards.test_hostile_text import ODD

MATCHES, GAMES = "/admin/catalog/lookup/", "/admin/catalog/game/"
DAY = date(2016, 5, 13)


def save(client, name, **changes):
    address = f"/admin/catalog/provider/{name}/change/"
    return client.post(address, edit_form(client.get(address)) | changes, follow=True)


def test_a_key_is_given_tried_kept_and_removed_but_never_shown(fake, staff_client):
    pages = [save(staff_client, "igdb", is_on="on", new_key=SECRET)]
    assertContains(pages[-1], "It cannot be on without this")
    pages.append(save(staff_client, "igdb", is_on="on", client_id=CLIENT_ID, new_key=f"{SECRET} x"))
    assertContains(pages[-1], "with no spaces")
    pages.append(save(staff_client, "igdb", is_on="on", client_id=CLIENT_ID, new_key=KEY))
    assert not fake.requests
    pages.append(save(staff_client, "igdb", _try="1"))
    assertContains(pages[-1], "IGDB refused the key")
    pages += [save(staff_client, "igdb", new_key=SECRET, _try="1"), save(staff_client, "igdb")]
    assertContains(pages[-2], "IGDB answered a search")
    pages.append(save(staff_client, "igdb", forget_key="on"))
    assertContains(pages[-1], "It cannot be on without this")
    stored = Provider.objects.get(pk="igdb")
    assert stored.key == SECRET
    seen = "".join(page.text for page in pages) + str(list(LogEntry.objects.values()))
    assert not [each for each in (SECRET, KEY, stored.encrypted_key, *fake.tokens) if each in seen]
    save(staff_client, "igdb", forget_key="on", is_on="")
    assert Provider.objects.values_list("encrypted_key", "encrypted_token")[0] == ("", "")


def test_the_action_queues_ticked_games_which_staff_can_stop_and_resume(fake, curator_client):
    fake.has("Moss")
    ticked = [make_game(title, released_on=DAY).pk for title in ("Moss", "Fern")]
    make_game("Reed")
    action = {"action": "fill_in", "_selected_action": ticked}
    assertContains(curator_client.post(GAMES, action, follow=True), "None is on")
    turn_on("rawg", "steam")
    assertContains(curator_client.post(GAMES, action), "may change in price")
    page = curator_client.post(GAMES, action | {"confirmed": 1, "providers": "rawg"}, follow=True)
    assertContains(page, "0 of 2 games")
    assert (DBTaskResult.objects.count(), fake.requests) == (1, [])
    jobs.step()
    page = curator_client.post(f"{MATCHES}progress/", {"rawg": "stop"}, follow=True)
    assertContains(page, "Stopped at 1 of 2 games")
    assert not jobs.step()
    curator_client.post(f"{MATCHES}progress/", {"rawg": "resume"})
    work()
    page = curator_client.get(f"{MATCHES}progress/")
    assertContains(page, "1 not found")
    assertNotContains(page, "hx-trigger")
    listed = curator_client.get(f"{MATCHES}?provider__name__exact=rawg&state__exact=matched&q=moss")
    assert listed.context["cl"].result_count == 1
    curator_client.post(f"{MATCHES}progress/", {"start": ""})
    curator_client.post(f"{MATCHES}progress/", {"steam": "empty"})
    assert Lookup.objects.get(state="waiting").game.title == "Reed"


def test_doubtful_matches_are_decided_one_after_the_other(fake, curator_client):
    fake.has("Doom", date(1993, 12, 10))
    fake.has("Doom")
    fake.has("Doom", is_adult=True)
    first, second = make_game("Doom"), make_game("Doom")
    enrich("igdb")
    asked = len(fake.requests)
    assertContains(curator_client.get("/admin/"), "Doubtful matches")
    one, other = (f"{MATCHES}{game.lookups.get().pk}/change/" for game in (first, second))
    page = curator_client.get(one)
    for shown in ("10 Dec 1993", "13 May 2016", "ar2.jpg", "Ours will be marked so"):
        assertContains(page, shown)
    assertNotContains(page, "ar3.jpg")
    assert curator_client.post(one, {"shown": "doubtful ", "candidate": "2"}).url == other
    from_an_old_tab = curator_client.post(one, {"shown": "doubtful ", "reject": 1}, follow=True)
    assertContains(from_an_old_tab, "decided meanwhile")
    assert curator_client.post(other, {"shown": "doubtful ", "reject": 1}).url == MATCHES
    assert (fresh(first).year, fresh(second).year, len(fake.requests)) == (2016, None, asked)
    curator_client.post(one, {"shown": "matched 2", "reject": 1})
    assert fresh(first).year is None
    assert curator_client.post(one.replace("change", "delete"), {"post": 1}).status_code == 403
    assert curator_client.post(f"{GAMES}{first.pk}/delete/", {"post": 1}).status_code == 302


@pytest.mark.parametrize("name", NAMES)
def test_a_game_is_added_by_typing_its_name_and_picking_it(fake, curator_client, name):
    assertContains(curator_client.get(f"{GAMES}add/"), 'name="title"')
    fake.has("Moss <3")
    turn_on(name)
    assert curator_client.get(f"{GAMES}add/").url == f"{MATCHES}find/"
    assertContains(curator_client.get(f"{GAMES}add/?title=Moss"), 'value="Moss"')
    assertContains(curator_client.get(f"{MATCHES}results/?provider={name}&q=moss"), "Moss &lt;3")
    for said in ("added as a draft", "in the catalog already"):
        picked = curator_client.post(f"{MATCHES}pick/", {"provider": name, "entry": 1}, follow=True)
        assertContains(picked, said)
    game = Game.objects.get()
    assert (game.title, game.status, game.released_on) == ("Moss <3", "draft", DAY)
    assert (game.screenshots.count(), game.platforms.count(), game.genres.count()) == (2, 1, 1)
    assertContains(curator_client.get(f"{MATCHES}find/?q=moss"), "Already in the catalog")


def test_picking_by_hand_replaces_a_wrong_match(fake, curator_client):
    fake.has("Moss")
    fake.has("Moos", studio="Others")
    game = make_game("Moss", released_on=DAY)
    enrich("rawg")
    curator_client.post(f"{MATCHES}pick/", {"provider": "rawg", "entry": 2, "game": game.pk})
    game = fresh(game)
    assert (game.title, game.credits, game.cover_url[-6:]) == ("Moss", "Others", "/2.jpg")
    assert [shot.url[-8:] for shot in game.screenshots.all()] == ["/2-1.jpg", "/2-2.jpg"]


def test_a_provider_that_is_down_leaves_the_way_by_hand(fake, curator_client):
    turn_on("rawg")
    choice = {"provider": "rawg", "entry": 1, "q": "Moss"}
    assertContains(curator_client.post(f"{MATCHES}pick/", choice, follow=True), "no details")
    fake.before = lambda host, path: (503, KEY.encode())
    page = curator_client.get(f"{MATCHES}results/?provider=rawg&q=Moss")
    assertContains(page, "RAWG answered with the status 503")
    assertNotContains(page, KEY)
    page = curator_client.post(f"{MATCHES}pick/", choice, follow=True)
    assertContains(page, "Nothing was changed")
    assertContains(page, f'href="{GAMES}add/?title=Moss"')
    assert not Game.objects.exists()


def test_odd_text_is_searched_for_or_refused(fake, staff_client):
    turn_on("igdb")
    for odd in ODD:
        asked = {"provider": "igdb", "q": odd[:300]}
        for page in ("", "find/", "results/"):
            assert staff_client.get(MATCHES + page, asked).status_code in (200, 302)
        for name in ("provider", "entry", "game"):
            sent = {"provider": "igdb", "entry": 1, name: odd}
            assert staff_client.post(f"{MATCHES}pick/", sent).status_code in (302, 404)
    assert not Provider.objects.get(pk="igdb").trouble
