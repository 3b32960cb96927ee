import pytest
from pytest_django.asserts import assertContains, assertNotContains

from deck.models import CreditEntry
from neocrush.engine import chance
from neocrush.engine.goals import Goal
from neocrush.engine.terms import Terms
from neocrush.events.jobs import reward_ended_events
from neocrush.events.models import Event
from neocrush.events.services import leaders
from neocrush.matches.models import store_terms
from neocrush.play.settle import void
from neocrush.rewards.models import Trophy
from tests.factories import Api

HOUR = 60 * 60


@pytest.fixture
def event(clock, staff, staff_client):
    """Scheduled in the admin, to open in an hour and to last for one."""
    form = {"title": "Frost", "gem_theme": "neon", "scene": "aurora-1", "prize_cents": "5"}
    form |= {
        "starts_at_0": "2026-11-18",
        "starts_at_1": "13:00",
        "ends_at_0": "2026-11-18",
        "ends_at_1": "14:00",
    }
    form |= {
        "levels-TOTAL_FORMS": 0,
        "levels-INITIAL_FORMS": 0,
        "levels-2-TOTAL_FORMS": 2,
        "levels-2-INITIAL_FORMS": 0,
    }
    for number, title in enumerate(["Ice", "Snow"]):
        terms = Terms(chance.deal(chance.Stream(title, "deal")), Goal("score", 50), 5)
        level = staff.levels.create(
            title=title, stored_terms=store_terms(terms), seed=title, is_beaten=True
        )
        form[f"levels-2-{number}-copy_of"] = level.pk
    assert staff_client.post("/admin/events/event/add/", form).status_code == 302
    staff.levels.all().delete()
    return Event.objects.get()


def wish(level):
    return {"gameType": "quick_play", "mode": "level", "challenge": level.challenge_id}


def test_it_opens_and_closes_by_itself(event, clock, api, client):
    level = event.levels.first()
    assertNotContains(client.get(event.get_absolute_url()), "<b>Ice</b>")
    api.post("/neo-crush/games", wish(level), 409)
    clock.shift(HOUR)
    assertContains(client.get("/neo-crush"), "Frost")
    assertContains(client.get(event.get_absolute_url()), "<b>Ice</b>")
    page = api.client.get(
        "/api/neo-crush/games/" + api.post("/neo-crush/games", wish(level), 201)["id"]
    )
    assert page.json()["challenge"]["title"] == "Ice"
    clock.shift(HOUR)
    assertNotContains(client.get("/neo-crush"), "Frost")
    api.post("/neo-crush/games", wish(level), 409)


@pytest.mark.both_databases
def test_its_levels_wear_its_theme_rank_players_and_bring_rewards_once(
    event, wait, new_game, member, friend, member_client
):
    wait(HOUR)
    ice, snow = event.levels.all()
    for user, level in [(friend, ice), (friend, ice), (member, ice), (member, snow)]:
        table = new_game(user, mode="level", challenge=level.challenge_id)
        table.play_out()
    assertContains(member_client.get(f"/neo-crush/games/{table.id}"), 'id="match" data-gems="neon"')
    assertContains(member_client.get(f"/neo-crush/games/{table.id}/result"), "Back to the event")
    assert [(place.user, place.levels) for place in leaders(event)] == [(member, 2), (friend, 1)]
    reward_ended_events()
    assert [trophy.title for trophy in Trophy.objects.all()] == ["Beat every level of Frost"]
    wait(HOUR + 60)
    for _ in range(2):
        reward_ended_events()
    assert CreditEntry.objects.values_list("user", "cents").get() == (member.pk, 500)
    assert friend.trophies.get().title == "2nd in Frost"


def test_a_players_history_tells_its_levels_from_custom_ones(
    event, wait, new_game, member, member_client
):
    wait(HOUR)
    ice = event.levels.first()
    own = member.levels.create(title="Mine", stored_terms=ice.stored_terms, seed=ice.seed)
    for challenge in (ice.challenge_id, str(own.pk)):
        new_game(member, mode="level", challenge=challenge).play_out()
    page = member_client.get(f"/neo-crush/players/{member.pk}")
    assertContains(page, "Event level ·", count=1)
    assertContains(page, "Custom level ·", count=1)


def test_a_visitor_is_asked_to_sign_in_and_an_unknown_level_is_refused(event, client, member):
    response = client.post(
        "/neo-crush/games", {"mode": "level", "challenge": "event-1", "back": "/neo-crush/events"}
    )
    assert response.url == "/accounts/login/?next=/neo-crush/events"
    for challenge in ("event-", "event-x", "event-" + "9" * 30):
        Api(member).post(
            "/neo-crush/games", wish(event.levels.first()) | {"challenge": challenge}, 422
        )


def test_an_event_needs_a_level_and_an_end_that_can_be_meant(staff_client):
    form = {"title": "Bare", "gem_theme": "neon", "scene": "aurora-1", "prize_cents": 0}
    form |= {"starts_at_0": "2026-11-18", "ends_at_0": "9999-12-31"}
    form |= dict.fromkeys(["starts_at_1", "ends_at_1"], "12:00")
    form |= {f"{s}-{n}_FORMS": 0 for s in ("levels", "levels-2") for n in ("TOTAL", "INITIAL")}
    page = staff_client.post("/admin/events/event/add/", form)
    assertContains(page, "An event needs a level.")
    assertContains(page, "That year cannot be meant.")


def test_a_voided_win_takes_the_trophy_for_every_level_with_it(event, wait, new_game, member):
    wait(HOUR)
    for level in event.levels.all():
        table = new_game(member, mode="level", challenge=level.challenge_id)
        table.play_out()
    assert (table.game["status"], member.trophies.count()) == ("completed", 1)
    void(table.id)
    assert (member.trophies.count(), leaders(event)[0].levels) == (0, 1)
