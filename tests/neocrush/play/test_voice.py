"""Who is sent whose signals. tests/browser/test_voice.py has the sound itself."""

import time

import pytest

from crosshoc_site.foundation.web.refusals import Refusal
from neocrush.chat import blocks, services
from neocrush.play import voice
from tests.factories import make_user


@pytest.fixture
def four(new_game, view, wait, member):
    """The first and third are one team."""
    mine = new_game(member, "multiplayer", mode="teams")
    users = [member, *map(make_user, ["rival", "mate", "other"])]
    for user in users[1:]:
        view(mine, user).do("join")
    with pytest.raises(Refusal, match="once the game has begun"):
        voice.admit(mine.id, member, "team")
    wait(3)
    return mine.id, users


@pytest.fixture
def hearers(monkeypatch):
    def hearers(sender, speakers, to=""):
        sent = []
        monkeypatch.setattr(voice.hub, "publish", lambda _, event: sent.append(event))
        sender.send("offer", to)
        return [each.user.name for each in speakers if each.hears(sent[0])]

    return hearers


@pytest.mark.parametrize(
    ("channel", "names"), [("game", ["rival", "mate", "other"]), ("team", ["mate"])]
)
def test_a_signal_reaches_its_channel_or_its_one_peer(four, hearers, channel, names):
    game_id, users = four
    speakers = [voice.admit(game_id, user, channel) for user in users]
    assert hearers(speakers[0], speakers) == names
    assert hearers(speakers[0], speakers, to=speakers[1].peer) == names[:-2]


def test_a_block_parts_two_players_both_ways_though_one_joined_before_it(four, hearers):
    game_id, (one, other, *_) = four
    early = voice.admit(game_id, one, "game")
    assert hearers(early, [voice.admit(game_id, other, "game")]) == ["rival"]
    blocks.mute(other, one.pk, block=True)
    late = voice.admit(game_id, other, "game")
    assert hearers(early, [late]) == hearers(late, [early]) == []


def test_watchers_and_the_silenced_are_not_admitted(four, member, stranger):
    services.silence(member.pk)
    for user, reason in [(None, "players"), (stranger, "players"), (member, "closed the chat")]:
        with pytest.raises(Refusal, match=reason):
            voice.admit(four[0], user, "game")


def test_each_connection_gets_a_turn_login_that_soon_runs_out(four, settings, clock, monkeypatch):
    speaker, sent = voice.admit(four[0], four[1][0], "game"), []
    assert speaker.ready()["iceServers"] == []
    settings.TURN_URLS, settings.TURN_SECRET = ["turns:c.example"], "sesame"
    monkeypatch.setattr(voice.hub, "publish", lambda _, event: sent.append(event["message"]))
    for signal in ("join", "offer"):
        clock.shift(3600)
        speaker.send(signal)
        [turn] = sent[-1]["iceServers"]
        assert turn["username"] == f"{int(time.time()) + 600}:{four[0]}"
    assert "sesame" not in str([speaker.ready(), sent])
