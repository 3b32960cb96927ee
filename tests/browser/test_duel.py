import json
from uuid import uuid4

import pytest
from playwright.sync_api import expect

from neocrush.engine.duel import WIND_UP_MS
from tests import boards
from tests.browser.conftest import PHONE, become_member
from tests.browser.seats import Seat, centre, expect_verdict, start
from tests.live.clients import Program, open_socket


@pytest.mark.slow
def test_an_attack_reaches_the_rival_a_watcher_and_the_replay(new_page, server):
    host, rival, watcher = new_page(), new_page(PHONE, reduced_motion="reduce"), new_page()
    become_member(host)
    become_member(rival)
    host.goto("/neo-crush")
    host.locator(".room-form").get_by_text("Duel").click()
    host.get_by_role("button", name="Open a room").click()
    expect(host.locator("#room-title")).to_have_text("Your duel")
    rival.goto(host.url)
    rival.get_by_role("button", name="Join the game").tap()
    mine, theirs = Seat(host), Seat(rival)
    watcher.goto(host.url)
    for board in ("#board", "#rival .board"):
        expect(rival.locator(board)).to_be_in_viewport(ratio=1)

    with open_socket(server, mine.id) as socket:
        while not mine.game["duel"]["sides"][0]["sent"]:
            mine.swap(Seat.type, lambda _: boards.written(sorted(boards.best_swap(mine.you))))
        sent = socket.next("attack")
        landed = socket.next("attack", lambda message: message["phase"] == "landed")
    assert (sent["phase"], sent["amount"]) == ("sent", landed["amount"])
    ice = sent["amount"]
    expect(rival.get_by_role("gridcell", name="frozen")).to_have_count(ice)
    expect(rival.locator("#commentary")).to_contain_text(f"{ice} landed. You have {ice} ice.")
    for page in (host, watcher):
        expect(page.locator("#rival .frozen")).to_have_count(ice)
    rival.reload()
    expect(rival.locator("#board .frozen")).to_have_count(ice)

    theirs.run_out(server)
    expect_verdict(host, "You win!")
    for part in (".name", ".points"):
        expect(rival.locator(f"#result-standings .own {part}")).to_be_in_viewport(ratio=1)
    host.get_by_role("link", name="Replay and coach").click()
    expect(host.get_by_text("the moves give this score")).to_be_visible()
    expect(host.locator("#rival .gem")).to_have_count(64)
    host.get_by_role("button", name="Play", exact=True).click()
    expect(host.locator("#rival .frozen")).to_have_count(ice, timeout=60_000)


@pytest.mark.slow
def test_the_lesson_leads_a_visitor_to_a_duel_with_a_bot(page):
    page.goto("/neo-crush")
    page.get_by_role("link", name="Learn it in a minute").click()
    events = json.loads(page.locator("#start").text_content())["events"]
    for play in (e["play"] for e in events if e["play"] and e["play"]["seatId"] == 1):
        expect(page.locator("#step")).to_have_text(f"Step {play['seq']} of 4")
        for at in (play["from"], play["to"]):
            page.mouse.click(*centre(page.locator("#board"), at))
    page.get_by_role("button", name="Duel the easy bot").click()
    expect(page.locator("#rival .name")).to_have_text("Easy bot")


OPENING_AN_ARENA = """
from neocrush.tournaments.models import Arena, Tournament
night = Tournament.objects.create(pk="{}", name="Duels", format="arena", mode="duel")
Arena.objects.create(tournament=night, minutes=2, code="CDFGHJ")
"""
STARTING_AT_ONCE = """
from neocrush.tournaments.arena import director
with transaction.atomic():
    director.advance("{0}")
    now = timezone.now()
    waiting = Match.objects.filter(pairing__tournament="{0}", status="waiting")
    waiting.update(starts_at=now, due_at=now)
"""


@pytest.mark.slow
def test_the_big_screen_shows_a_duel_live(page, server):
    arena_id, players = uuid4(), [Program(server), Program(server)]
    server.site.shell.run(OPENING_AN_ARENA.format(arena_id))
    for player in players:
        player.call("POST", f"/neo-crush/tournaments/{arena_id}/join")
    page.goto("/join/CDFGHJ/screen")
    server.site.shell.run(STARTING_AT_ONCE.format(arena_id))
    expect(page.locator("#replay .gem")).to_have_count(128)
    game_id = players[0].call("GET", f"/neo-crush/tournaments/{arena_id}")["you"]["gameId"]
    you = players[0].game(game_id)["you"]
    while not (you.get("strike") or {}).get("sent"):
        page.wait_for_timeout(WIND_UP_MS)
        swap = {"seq": you["seq"] + 1, **boards.written(boards.best_swap(you))}
        you = players[0].do(game_id, "moves", swap)
    expect(page.locator("#replay figure").last.locator(".frozen")).to_have_count(
        you["strike"]["sent"]
    )
    players[1].do(game_id, "leave")
    expect(page.locator("#replay-title")).to_have_text(f"{players[0].name} wins")


BURYING = """
from neocrush.engine.duel import Attack, Duel, Side
from neocrush.matches import clock
from neocrush.matches.locking import changing
with changing("{}") as game:
    now_ms, events = game.play_ms(timezone.now()), game.duel.events + 1
    buried = Side(incoming=(Attack(40, now_ms + 2000),))
    game.keep_duel(Duel(game.duel.length_ms, (buried, Side()), now_ms, events))
    clock.carry_on(game)
"""


@pytest.mark.slow
def test_a_knockout_is_shown_and_announced(page, server):
    seat = start(page, "Duel the easy bot")
    expect(page.locator("#connection")).to_have_text("Live")
    server.site.shell.run(BURYING.format(seat.id))
    expect(page.locator("#commentary")).to_contain_text("Knockout: You.")
    expect_verdict(page, "Easy bot wins by a knockout!")
    expect(page.locator("#board .frozen")).to_have_count(40)
