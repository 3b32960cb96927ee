from datetime import timedelta
from random import Random

import pytest
from django.utils import timezone
from pytest_django.asserts import assertContains

from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.notifications.models import Notification, OptOut
from crosshoc_site.foundation.realtime import presence
from crosshoc_site.foundation.web.refusals import WrongState
from deck import credit
from deck.models import CreditEntry
from neocrush.matches.models import Seat
from neocrush.play.settle import void
from neocrush.ranked.models import PlayerStats
from neocrush.rewards.models import Trophy
from neocrush.tournaments.jobs import remind_of_check_ins, reward_tournaments
from neocrush.tournaments.models import Tournament
from tests.factories import Api, make_user
from tests.neocrush.conftest import Table

TOURNAMENTS = "/neo-crush/tournaments"


class Cup:
    def __init__(self, staff, clock, count, **options):
        self.organiser, self.clock = Api(staff), clock
        body = {"name": "Cup", "maxPlayers": count, "timeLimit": 60} | options
        self.path = f"{TOURNAMENTS}/{self.organiser.post(TOURNAMENTS, body, 201)['id']}"
        self.apis = {f"p{n}": Api(make_user(f"p{n}")) for n in range(1, count + 1)}

    @property
    def state(self):
        return Api().get(self.path)

    def do(self, name, action, status=200):
        return self.apis[name].post(f"{self.path}/{action}", status=status)

    def fill(self):
        for name in self.apis:
            self.do(name, "join")
        return self

    def tables(self):
        return {
            side["name"]: Table(self.apis[side["name"]], pairing["gameId"], self.clock)
            for pairing in self.state["pairings"]
            if not pairing["decided"]
            for side in pairing["sides"]
        }

    def places(self):
        return [each["name"] for each in self.state["players"] if each["place"]]


@pytest.fixture
def new_cup(staff, clock):
    return lambda count, **options: Cup(staff, clock, count, **options)


def play_round(cup, wait, moves):
    wait(20)
    for name, table in cup.tables().items():
        you = None
        for _ in range(moves(name)):
            you = table.swap(you=you)
    wait(61)


def test_only_staff_create_and_the_games_route_opens_a_knockout(api, staff):
    body = {"gameType": "tournament", "maxPlayers": 8}
    api.post("/neo-crush/games", body, 403)
    created = Api(staff).post("/neo-crush/games", body, 201)
    assert created.items() >= {"format": "knockout", "maxPlayers": 8, "status": "waiting"}.items()
    api.post(f"{TOURNAMENTS}/{created['id']}/cancel", status=403)


def test_an_early_start_does_not_count_a_banned_entrant(new_cup):
    cup = new_cup(3)
    for name in ("p1", "p2"):
        cup.do(name, "join")
    User.objects.filter(username="p2").update(is_banned=True)
    assert cup.organiser.post(f"{cup.path}/start", status=409)["code"] == "too_few_players"
    assert cup.state["status"] == "waiting"


def test_credit_is_put_up_only_by_staff_who_may_grant_it(db):
    helper = Api(make_user("helper", is_staff=True))
    helper.post(TOURNAMENTS, {"name": "Cup", "prizeCents": 500}, 403)
    assert helper.post(TOURNAMENTS, {"name": "Cup", "prize": "Cake"}, 201)["prize"] == "Cake"


@pytest.mark.both_databases
def test_a_knockout_runs_to_its_podium_and_pays_once(new_cup, wait, client):
    cup = new_cup(5, prizeCents=1500).fill()
    assert set(cup.tables()) == {"p4", "p5"}
    for _ in range(3):
        play_round(cup, wait, lambda name: int(name[1]))
    assert (cup.state["status"], cup.places()[:2]) == ("completed", ["p5", "p3"])
    champion = cup.state["players"][0]
    assert champion["total"] == 3 * champion["roundScore"] > 0
    for _ in range(2):
        reward_tournaments()
        Tournament.objects.update(is_rewarded=False)
    assert CreditEntry.objects.values_list("user__username", "cents").get() == ("p5", 1500)
    assert Trophy.objects.count() == 3
    assertContains(client.get(cup.state["url"]), 'aria-label="Podium"')


@pytest.mark.both_databases
def test_check_in_decides_who_starts_and_rating_the_seeds(new_cup, wait):
    cup = new_cup(3, startsAt=(timezone.now() + timedelta(hours=1)).isoformat()).fill()
    PlayerStats.objects.create(user_id=cup.state["players"][2]["userId"], rating=1200)
    assert not any(each["checkedIn"] for each in cup.state["players"])
    wait(45 * 60)
    cup.do("p1", "join")
    cup.do("p3", "join")
    wait(15 * 60)
    assert [(each["name"], each["seed"]) for each in cup.state["players"]] == [("p3", 1), ("p1", 2)]
    assert cup.do("p2", "join", 409)["code"] == "already_started"


def test_too_few_check_ins_cancel_it(new_cup, wait):
    cup = new_cup(3, startsAt=(timezone.now() + timedelta(hours=1)).isoformat()).fill()
    wait(3600)
    assert cup.state["status"] == "cancelled"


def test_a_tie_goes_to_the_better_seed(new_cup, wait):
    cup = new_cup(2).fill()
    play_round(cup, wait, lambda _: 1)
    assert cup.places() == ["p1", "p2"]


def test_withdrawing_in_the_countdown_hands_over_the_game(new_cup, wait):
    cup = new_cup(2).fill()
    cup.do("p1", "leave")
    wait(1)
    assert cup.places() == ["p2"]


def test_a_walkover_pays_the_prize_that_the_page_promised(new_cup, wait):
    cup = new_cup(2, prizeCents=500).fill()
    cup.do("p1", "leave")
    wait(1)
    reward_tournaments()
    assert CreditEntry.objects.values_list("user__username", "cents").get() == ("p2", 500)
    assert Trophy.objects.get().title == "1st in Cup"


def test_nobody_is_paid_for_a_tournament_in_which_nobody_moved(new_cup, wait):
    cup = new_cup(4, prizeCents=500).fill()
    play_round(cup, wait, lambda _: 0)
    reward_tournaments()
    assert (cup.state["status"], cup.places(), CreditEntry.objects.count()) == ("completed", [], 0)


def test_a_round_lost_to_a_restart_is_played_again(new_cup, wait):
    cup = new_cup(2).fill()
    wait(20)
    before = cup.tables()["p1"]
    before.swap()
    presence.beat()
    cup.clock.shift(300)
    presence.beat()
    wait(0)
    assert before.game["cancelledFor"] == "outage"
    assert (cup.state["round"], cup.tables()["p1"].game["status"]) == (1, "waiting")


def test_calling_it_off_closes_its_games(new_cup):
    cup = new_cup(4).fill()
    tables = cup.tables().values()
    cup.organiser.post(f"{cup.path}/cancel")
    assert {table.game["status"] for table in tables} == {"cancelled"}


@pytest.mark.parametrize("form", ["knockout", "swiss"])
@pytest.mark.parametrize("counts", [(9, 3), (17, 9)], ids=["few", "many"])
def test_no_shows_and_withdrawals_stall_nothing(new_cup, wait, form, counts, client, soak):
    count = soak(*counts)
    cup, dice = new_cup(count, format=form).fill(), Random(count)
    for _ in range(cup.state["rounds"]):
        if (playing := list(cup.tables())) and dice.random() < 0.5:
            cup.do(dice.choice(playing), "leave")
            wait(0)
        play_round(cup, wait, lambda _: dice.choice([0, 1, 1, 2, 2, 3]))
        assert client.get(cup.state["url"]).status_code == 200
    placed = [each for each in cup.state["players"] if each["total"] or not each["withdrawn"]]
    assert cup.state["status"] == "completed"
    assert len(placed) > 1
    assert [each["place"] for each in placed] == list(range(1, len(placed) + 1))


def test_the_form_reads_its_time_in_the_writers_zone_and_keeps_a_refused_entry(staff_client, clock):
    form = {
        "name": "Cup",
        "format": "swiss",
        "max_players": 8,
        "time_limit": 60,
        "zone": "Asia/Tokyo",
    }
    late = staff_client.post(f"{TOURNAMENTS}/new", form | {"starts_at": "2026-11-18T20:00"})
    assertContains(late, "That time has passed", status_code=422)
    assertContains(late, 'value="Cup"', status_code=422)
    staff_client.post(
        f"{TOURNAMENTS}/new", form | {"starts_at": "2026-11-19T20:00", "prize_cents": "2.5"}
    )
    created = Tournament.objects.get()
    assert (created.starts_at.isoformat(), created.prize_cents) == (
        "2026-11-19T11:00:00+00:00",
        250,
    )


def test_the_prize_waits_for_a_held_result_and_passes_over_a_voided_one(new_cup, wait):
    cup = new_cup(2, prizeCents=900).fill()
    play_round(cup, wait, lambda name: 3 if name == "p1" else 1)
    Seat.objects.filter(user__username="p1").update(is_held=True)
    reward_tournaments()
    assert not CreditEntry.objects.exists()
    void(cup.state["pairings"][0]["gameId"])
    reward_tournaments()
    assert [CreditEntry.objects.get().user.name] == cup.places() == ["p2"]


def test_a_prize_is_paid_even_past_the_limit_on_grants(new_cup, wait, staff):
    cup = new_cup(2, prizeCents=900).fill()
    winner = User.objects.get(username="p1")
    credit.grant(winner, 100_000_00, "All that staff can give", key="all", by=staff)
    play_round(cup, wait, lambda name: 3 if name == "p1" else 1)
    reward_tournaments()
    assert credit.balance_of(winner.pk) == 100_009_00
    assert credit.grant(winner, -100, "Taken back", key="back", by=staff).cents == -100
    with pytest.raises(WrongState, match="100,000 at most"):
        credit.grant(winner, 1, "More", key="more", by=staff)


def test_the_queue_does_not_take_a_player_whose_game_is_on(new_cup):
    entrant = new_cup(2).fill().apis["p1"]
    assert entrant.post("/neo-crush/queue", status=409)["code"] == "already_playing"


@pytest.mark.parametrize("odd", [{"name": " \u200b"}, {"startsAt": "9999-12-31T23:59:59-12:00"}])
def test_a_tournament_that_cannot_be_is_refused(staff, odd):
    assert Api(staff).post(TOURNAMENTS, {"name": "Cup"} | odd, 422)["fields"].keys() == odd.keys()


def test_check_in_is_announced_once_by_the_bell_and_by_mail(new_cup, wait, mailoutbox):
    cup = new_cup(
        3, name="Cup\nBcc: x", startsAt=(timezone.now() + timedelta(hours=1)).isoformat()
    ).fill()
    OptOut.objects.create(user_id=cup.state["players"][1]["userId"], subject="check-in mail")
    remind_of_check_ins()
    assert mailoutbox == []
    wait(45 * 60)
    cup.do("p3", "join")
    for _ in range(2):
        remind_of_check_ins()
    assert [(mail.to, mail.subject) for mail in mailoutbox] == [
        (["p1@example.org"], "Check in now for Cup Bcc: x")
    ]
    assert sorted(Notification.objects.values_list("user__username", flat=True)) == ["p1", "p2"]


def test_entrants_hear_of_a_bye_a_withdrawal_and_a_calling_off(new_cup, wait):
    def news(name):
        return Notification.objects.filter(user__username=name).latest("id").text

    cup = new_cup(3).fill()
    assert news("p1") == "You have a bye in round 1 of Cup."
    wait(20)
    cup.tables()["p2"].swap()
    wait(31)
    cup.organiser.post(f"{cup.path}/cancel")
    assert [news(name) for name in cup.apis] == [
        *["Cup is called off."] * 2,
        "You made no move, and are withdrawn from Cup.",
    ]
