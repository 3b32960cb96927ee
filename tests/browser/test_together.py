import json
import re
from uuid import uuid4

import pytest
from playwright.sync_api import expect

from neocrush.engine.turns import TURNS_EACH
from tests import boards
from tests.browser.conftest import PHONE, glimpsing, join, open_room, say, wait_for_scripts
from tests.browser.seats import DRAWN, Seat, counting_down, expect_verdict
from tests.processes import eventually

pytestmark = pytest.mark.slow

KEEPING_A_TICKET = """
from neocrush.ranked.models import Ticket
Ticket.objects.filter(user__username="{}").update(seen_at=timezone.now() + timedelta(hours=1))
"""
OPENING_A_CUP = """
from neocrush.tournaments.models import Tournament
Tournament.objects.create(pk="{}", name="Cup of three", max_players=3)
"""
# What a press in the button's place would hit, at the moment that the button has gone.
AIMING = """(id) => {
    const place = () => document.getElementById(id)?.getBoundingClientRect();
    document.getElementById(id).scrollIntoView({block: "center", behavior: "instant"});
    let last = place();
    new MutationObserver(() => {
        last = place() ?? last;
        if (window.hit || place()) return;
        const there = document.elementFromPoint(last.x + last.width / 2, last.y + last.height / 2);
        window.hit = [there.tagName, there.closest("form")?.action];
    }).observe(document.body, {subtree: true, childList: true});
}"""


def test_a_ranked_game_from_the_queue_to_a_rematch(person, server):
    one, other = person(), person(PHONE)
    for page in (one, other):
        page.get_by_role("button", name="Find a ranked game").click()
    expect(one.locator("#versus")).to_contain_text(f"{other.name} (1000)")
    mine, theirs = Seat(one), Seat(other)
    theirs.swap(Seat.tap_twice)
    mine.swap(Seat.drag)
    mine.swap(Seat.drag)
    expect(one.locator(".small-board .gem")).to_have_count(0)
    mine.run_out(server)
    expect(one.locator("#rating-change")).to_contain_text("(+")
    expect(other.locator("#rating-change")).to_contain_text("(-")
    one.get_by_role("button", name="Rematch").click()
    expect(one.locator("#room-status")).to_be_visible()
    with counting_down(one, server):
        other.get_by_role("button", name="Join the rematch").click()
    expect(one.locator("#standings .own")).to_contain_text(f"Total {mine.you['score']:,}")


def test_a_challenge_to_a_turn_based_match_played_to_its_end(person):
    one, other = person(), person()
    one.locator("#online").get_by_role("link", name=other.name).click()
    one.get_by_role("button", name="Challenge").click()
    one.get_by_role("button", name="Turn-based match").click()
    other.get_by_role("button", name="Accept").click()
    seats = {one.name: Seat(one), other.name: Seat(other)}
    while turn := (game := seats[one.name].game)["turn"]:
        [player] = [each for each in game["players"] if each["seatId"] == turn["seatId"]]
        mover = seats[player["name"]]
        # Each plays their first two turns and their last by hand.
        if 2 <= (you := mover.you)["seq"] < TURNS_EACH - 1:
            mover.send(you)
            continue
        expect(mover.page.locator("#turn")).to_contain_text("Your")
        eventually(lambda mover=mover, you=you: mover.page.evaluate(DRAWN) == you["board"])
        expect(mover.page.locator("[role=grid]")).not_to_have_attribute("inert", "")
        mover.swap(Seat.click_twice)
    winner = seats[game["players"][0]["name"]]
    expect_verdict(winner.page, re.compile("You win!|A tie for first"))


def test_a_team_game_with_a_chat_for_each_team(person, server):
    host, rival, mate = person(), person(), person(PHONE)
    open_room(host, "Teams", 4)
    join(rival, host)
    expect(host.locator("#room-status")).to_contain_text("2 of 4")
    join(mate, host)
    expect(host.locator("#room-status")).to_contain_text("3 of 4")
    host.get_by_role("button", name="Add easy bot").click()
    total = Seat(host).swap(Seat.drag) + Seat(mate).swap(Seat.tap_twice)
    expect(rival.locator("#teams [data-team='1'] b")).to_have_text(f"{total:,}")

    host.get_by_label("Team", exact=True).check()
    host.reload()
    expect(host.get_by_label("Team", exact=True)).to_be_checked()
    say(host, "go for bombs")
    mate.get_by_role("button", name="Chat").tap()
    expect(mate.get_by_role("log")).to_contain_text("go for bombs")
    say(mate, "<b>good luck</b>")
    expect(rival.get_by_role("log")).to_have_text(f"{mate.name} <b>good luck</b>")
    Seat(host).run_out(server)
    expect(host.locator("#results .teams p")).to_have_count(2)


def test_a_spectator_follows_one_board_or_all_and_chats_apart(person, server):
    host, guest, watcher = person(), person(), person()
    open_room(host, "Battle", 2)
    join(guest, host)
    mine, theirs = Seat(host), Seat(guest)
    watcher.locator("#watch li", has_text=host.name).get_by_role("link", name="Watch").click()
    expect(host.locator("#watchers")).to_contain_text("1")
    watcher.get_by_role("button", name="All boards").click()
    watcher.locator("#overview").get_by_role("button", name=guest.name).click()
    expect(watcher.locator("#score")).to_have_text(f"{theirs.swap(Seat.drag):,}")
    assert eventually(lambda: watcher.evaluate(DRAWN) == theirs.you["board"])
    small, gems = host.locator("#side-boards .gem"), " ".join(theirs.you["board"]).split()
    assert eventually(lambda: small.evaluate_all("all => all.map(g => g.dataset.gem)") == gems)

    Seat(watcher).drag(*boards.legal_swap(theirs.you["board"]).values())
    say(watcher, "swap the reds")
    with glimpsing(host, "#side-boards .reaction", "🔥"):
        guest.get_by_role("button", name="🔥").click()
    expect(host.get_by_role("log")).to_have_text(f"{guest.name} 🔥")
    assert theirs.you["seq"] == 1
    mine.run_out(server)
    expect_verdict(watcher, f"{guest.name} wins")


def test_a_lost_broadcast_is_made_up_for(person):
    host, guest, lost = person(), person(), []

    def drop_broadcasts(browser_side):
        server_side = browser_side.connect_to_server()

        def from_server(text):
            if (kind := json.loads(text)["type"]) in ("leaderboard", "room", "finished"):
                lost.append(kind)
            else:
                browser_side.send(text)

        server_side.on_message(from_server)

    host.route_web_socket("**/ws/neo-crush/**", drop_broadcasts)
    open_room(host, "Battle", 2)
    expect(host.locator("#connection")).to_have_text("Live")
    join(guest, host)
    score = Seat(guest).swap(Seat.drag)
    expect(host.locator("#standings li", has_text=guest.name)).to_contain_text(f"{score:,}")
    assert lost


def test_lobby_chat_with_report_and_mute(person):
    one, other = person(), person()
    say(other, f"noise from {other.name}")
    for deed, confirmation in [("Report this message", "Staff will look"), ("Mute", "is muted")]:
        one.get_by_role("log").get_by_role("button", name=other.name).click()
        # By key: the lobby moves as others come and go, and a click that misses closes the menu.
        one.get_by_role("button", name=deed).press("Enter")
        expect(one.get_by_text(confirmation)).to_be_visible()
    expect(one.get_by_role("log")).not_to_contain_text(other.name)


def test_a_tournament_from_its_form_to_its_podium(person, server):
    organiser, player = person(timezone_id="Asia/Tokyo"), person(timezone_id="Europe/Paris")
    server.site.shell.run(f"User.objects.filter(username='{organiser.name}').update(is_staff=True)")
    organiser.get_by_role("link", name="Tournaments").click()
    organiser.get_by_role("link", name="New tournament").click()
    wait_for_scripts(organiser)
    organiser.get_by_label("Name", exact=True).fill("Winter cup")
    organiser.get_by_label("Starts at").fill("2100-01-05T20:00")
    organiser.get_by_role("button", name="Open sign-up").click()
    player.get_by_role("link", name="Tournaments").click()
    player.get_by_role("link", name="Winter cup").click()
    expect(player.locator("#own-status")).to_contain_text("5 Jan 2100, 12:00")
    player.get_by_role("button", name="Sign up").click()

    server.site.shell.run(
        "from neocrush.tournaments.models import Tournament\n"
        "soon = timezone.now() + timedelta(minutes=10)\n"
        "Tournament.objects.filter(name='Winter cup').update(starts_at=soon)"
    )
    player.get_by_role("button", name="Check in").click()
    organiser.get_by_role("button", name="Sign up").click()
    expect(organiser.locator("#entrants").get_by_text("Checked in")).to_have_count(2)
    organiser.get_by_role("button", name="Start now").click()
    expect(player.locator("#versus")).to_contain_text(organiser.name)
    match = player.url
    organiser.get_by_role("button", name="Leave match").click()
    organiser.get_by_role("button", name="Resign").click()
    expect(player.get_by_label("Podium").get_by_role("link").first).to_have_text(player.name)
    # Afterwards, since the result stands for only seconds before its page leads to the podium.
    player.goto(match)
    expect_verdict(player, "You win!")


def test_leaving_the_lobby_leaves_the_queue(person, server):
    page = person()
    page.get_by_role("button", name="Find a ranked game").click()
    expect(page.get_by_role("button", name="Stop looking")).to_be_visible()
    # A ticket also lapses by itself, and this one must not, so the page stops renewing it. Not with
    # `page.route`, which would also hold up what the page sends as it goes, and may lose that.
    wait_for_scripts(page)
    page.locator(".seeking").evaluate("renewing => renewing.remove()")
    server.site.shell.run(KEEPING_A_TICKET.format(page.name))
    assert "Stop looking" in page.request.get("/neo-crush/lobby").text()
    page.goto("/support")
    eventually(lambda: "Stop looking" not in page.request.get("/neo-crush/lobby").text())


def test_a_winner_and_a_player_with_a_bye_are_taken_to_their_next_game(person, server):
    pages, cup = [person(at=None) for _ in range(3)], uuid4()
    server.site.shell.run(OPENING_A_CUP.format(cup))
    for page in pages:
        page.goto(f"/neo-crush/tournaments/{cup}")
        page.get_by_role("button", name="Sign up").click()
        expect(page.get_by_role("button", name="Sign up")).to_have_count(0)
    # Of equal ratings, the first to sign up is the top seed.
    resting, winner, loser = pages
    expect(winner.locator("#versus")).to_contain_text(loser.name)
    expect(winner.locator("#connection")).to_have_text("Live")
    loser.get_by_role("button", name="Leave match").click()
    loser.get_by_role("button", name="Resign").click()
    expect(resting.locator("#versus")).to_contain_text(winner.name)
    expect(winner).to_have_url(resting.url)


def test_a_room_that_slides_under_the_pointer_is_not_joined(person):
    first, second, page = person(), person(), person()
    for host in (first, second):
        open_room(host, "Battle", 4)
        expect(page.locator("#rooms")).to_contain_text(host.name)
        host.wait_for_url("**/games/*")
    aimed_at = first.url
    page.evaluate(AIMING, f"join-{aimed_at.rpartition('/')[2]}")
    first.get_by_role("button", name="Leave").click()
    expect(page.locator("#rooms")).not_to_contain_text(first.name)
    # The press goes through the button to its form. Whose room that is depends on whether the
    # browser keeps the rows below still, and lets an earlier test's room slide down.
    under, action = page.evaluate("hit")
    assert (under, action.endswith("/join"), aimed_at in action) == ("FORM", True, False)
    join(page, second)
    expect(page).to_have_url(second.url)
