import pytest

from neocrush.chat.models import Message
from tests.factories import Api

LOBBY = "/neo-crush/chat/lobby"


def heard(api, room=LOBBY):
    return [message["text"] for message in api.get(room)["messages"]]


def say(api, text, status=201, room=LOBBY):
    return api.post(room, {"text": text}, status)


def test_visitors_read_and_members_write_plain_text(api, visitor_api):
    assert not say(api, " <b>one</b>\n two ")["isReaction"]
    assert say(api, "🔥")["isReaction"]
    say(visitor_api, "three", 401)
    assert heard(visitor_api) == ["<b>one</b> two", "🔥"]


@pytest.mark.parametrize("text", ["", " \n", "\u200b", "x" * 501, "a\0b", 7])
def test_a_message_that_cannot_be_is_refused(api, text):
    assert list(say(api, text, 422)["fields"]) == ["text"]
    assert say(api, "x" * 500)["text"] == "x" * 500


def test_five_messages_in_ten_seconds(api, clock):
    for _ in range(5):
        say(api, "hello")
        clock.shift(1.9)
    say(api, "hello", 429)
    clock.shift(0.5)
    say(api, "hello")


def test_watchers_and_players_do_not_hear_each_other(new_battle, stranger):
    mine, theirs = new_battle()
    players, watchers = (f"/neo-crush/chat/{who}.{mine.id}" for who in ("players", "watchers"))
    say(mine.api, "good luck", room=players)
    tip = say(Api(stranger), "swap the reds", room=watchers)
    assert (heard(theirs.api, players), heard(Api(), watchers)) == (
        ["good luck"],
        ["swap the reds"],
    )
    mine.api.get(watchers, 404)
    mine.api.post(f"/neo-crush/messages/{tip['id']}/report", status=404)
    say(Api(stranger), "psst", 404, players)


def test_a_private_game_has_no_watchers_chat_and_a_members_room_no_chat(new_battle, member, api):
    Api().get(f"/neo-crush/chat/watchers.{new_battle(private=True)[0].id}", 404)
    say(api, "hello", 404, f"/neo-crush/chat/user.{member.pk}")


@pytest.mark.parametrize("deed", ["mute", "block"])
def test_a_muted_member_is_hidden_from_the_muter_alone(api, friend, member, deed):
    say(Api(friend), "noise")
    api.send("PUT", f"/neo-crush/players/{friend.pk}/{deed}")
    api.send("PUT", f"/neo-crush/players/{member.pk}/{deed}", 422)
    assert (heard(api), heard(Api())) == ([], ["noise"])
    api.send("DELETE", f"/neo-crush/players/{friend.pk}/mute")
    assert heard(api) == ["noise"]


def test_staff_find_a_report_hide_the_message_and_silence_its_author(
    api, friend, staff_client, clock
):
    rude = say(Api(friend), "rude")["id"]
    api.post(f"/neo-crush/messages/{rude}/report", status=204)
    assert "Reported chat messages" in staff_client.get("/admin/").text
    staff_client.post("/admin/chat/message/", {"action": "silence", "_selected_action": [rude]})
    assert (heard(api), Message.objects.get().is_reported) == ([], False)
    assert say(Api(friend), "again", 403)["code"] == "silenced"
    clock.shift(24 * 60 * 60)
    say(Api(friend), "sorry")
    assert heard(api) == ["sorry"]
