"""Every way in which one member can reach or see another, tried against a block.

A way is a generator: it sets its scene, yields while the block is made, and then yields whether
`one` got through to `other`. It is also tried with no block, where it has to get through.
"""

import pytest

from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.realtime import presence
from neocrush.chat.models import Mute
from neocrush.clubs.models import Mentorship, Role
from neocrush.dares import services as dares
from neocrush.matches import clock as game_clock
from neocrush.matches.models import Match
from neocrush.play import voice
from neocrush.ranked.services.queue import pair_waiting
from tests.factories import Api, make_user
from tests.migrating import run_step
from tests.neocrush.clubs.conftest import Clubhouse, client_of

GAMES, CHAT = "/neo-crush/games", "/neo-crush/chat"
WAYS = []


def way(scene):
    WAYS.append(scene)
    return scene


def open_game(user, game_type="multiplayer", **options):
    return Api(user).post(GAMES, {"gameType": game_type, **options}, 201)["id"]


def goes_through(user, path, **body):
    status = Api(user).client.post(f"/api{path}", body, "application/json").status_code
    assert status < 500
    return status < 300


def battle(host, *guests):
    game_id = open_game(host, maxPlayers=1 + len(guests))
    for guest in guests:
        Api(guest).post(f"{GAMES}/{game_id}/join")
    return game_id


def finished(game_id):
    game = Match.objects.with_seats().get(pk=game_id)
    game_clock.begin(game, game.created_at)
    game_clock.finish(game)
    return f"{GAMES}/{game_id}"


def in_lobby(user, name):
    return bool(Api(user).get("/neo-crush/lobby")[name])


def club_of(*members):
    house = Clubhouse(make_user("owner"))
    for member in members:
        house.add(member, mentor_offer=f"Ask {member}")
    return house


def mentoring(mentor, newcomer, is_accepted=True):
    house = club_of(mentor, newcomer)
    return house, house.club.mentorships.create(
        mentor=mentor, newcomer=newcomer, is_accepted=is_accepted
    )


@way
def challenging(one, other):
    yield
    yield goes_through(one, GAMES, gameType="multiplayer", opponentId=other.pk)


@way
def a_challenge_sent_before(one, other):
    game_id = open_game(one, opponentId=other.pk)
    yield
    yield in_lobby(other, "invitations") or goes_through(other, f"{GAMES}/{game_id}/join")


@way
def the_ranked_queue(one, other):
    yield
    for user in (one, other):
        Api(user).post("/neo-crush/queue")
    pair_waiting()
    yield Match.objects.exists()


@way
def joining_their_room(one, other):
    game_id = open_game(other)
    yield
    yield in_lobby(one, "rooms") or goes_through(one, f"{GAMES}/{game_id}/join")


@way
def joining_a_room_that_they_have_joined(one, other):
    path = f"{GAMES}/{open_game(make_user('host'))}"
    Api(other).post(f"{path}/join")
    yield
    yield in_lobby(one, "rooms") or goes_through(one, f"{path}/join")


@way
def offering_a_rematch(one, other):
    path = finished(battle(one, other))
    yield
    has_button = "Rematch" in client_of(one).get(f"{path}/result").text
    yield has_button or goes_through(one, f"{path}/rematch")


@way
def joining_a_rematch_that_a_third_offered(one, other):
    path = finished(battle(third := make_user("third"), one, other))
    for user in (third, other):
        Api(user).post(f"{path}/rematch")
    yield
    yield in_lobby(one, "invitations") or goes_through(one, f"{path}/rematch")


@way
def finding_their_game_to_watch(one, other):
    game_id = open_game(other, "quick_play")
    yield
    yield in_lobby(one, "games") or game_id in client_of(one).get("/neo-crush/lobby").text


@way
def seeing_them_online(one, other):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(presence, "members_online", lambda: User.objects.filter(pk=other.pk))
        yield
        page = client_of(one).get("/neo-crush/lobby").text
        is_seen = in_lobby(one, "online") or f"online-{other.pk}" in page
    yield is_seen


def chatting(one, other, room):
    Api(one).post(f"{CHAT}/{room}", {"text": "Hello"}, 201)
    yield
    chat = Api(other).get(f"{CHAT}/{room}")
    yield bool(chat["messages"]) or one.pk not in chat["mutedIds"]


@way
def the_lobbys_chat(one, other):
    yield from chatting(one, other, "lobby")


@way
def a_games_chat(one, other):
    yield from chatting(one, other, f"players.{battle(one, other)}")


@way
def a_clubs_chat(one, other):
    yield from chatting(one, other, club_of(one, other).club.chat_room)


@way
def a_voice_call(one, other):
    game_id, sent = battle(one, other), []
    yield
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(voice.hub, "publish", lambda _, event: sent.append(event))
        voice.admit(game_id, one, "game").send("join")
    yield voice.admit(game_id, other, "game").hears(sent[0])


@way
def asking_them_to_mentor(one, other):
    house = club_of(one, other)
    yield
    is_offered = f"Ask {other}" in house.get(one, "mentors").text
    house.do(one, "ask_mentor", house.id_of(other))
    yield is_offered or Mentorship.objects.exists()


@way
def accepting_them_as_a_newcomer(one, other):
    house, asked = mentoring(one, other, is_accepted=False)
    yield
    house.do(one, "accept_newcomer", asked.pk)
    yield other.notifications.exists()


@way
def watching_a_private_game_as_their_mentor(one, other):
    mentoring(one, other)
    game_id = open_game(other, "quick_play", private=True)
    yield
    yield client_of(one).get(f"{GAMES}/{game_id}").status_code == 200


@way
def a_mentors_chat(one, other):
    room = mentoring(one, other)[1].room
    yield
    yield goes_through(one, f"{CHAT}/{room}", text="Hello")


@way
def a_mentors_notes(one, other):
    mentoring(one, other)
    notes = f"{finished(open_game(other, 'quick_play'))}/seats/{other.seats.get().pk}/notes"
    Api(one).post(notes, {"move": 0, "text": "Before"})
    yield
    yield goes_through(one, notes, move=0, text="After") or bool(Api(other).get(notes)["notes"])


@way
def inviting_them_to_a_guild(one, other):
    house = club_of(one, other)
    guild = house.guild("Reds", one)
    yield
    is_offered = f">{other}</option>" in client_of(one).get(guild.get_absolute_url()).text
    house.do(one, "invite_to_guild", house.id_of(other))
    yield is_offered or other.notifications.exists()


@way
def a_guilds_invitation_sent_before(one, other):
    club_of(one, other).guild("Reds", one).invitees.add(other)
    yield
    yield other.guild_invitations.exists()


@way
def challenging_their_guild(one, other):
    house = club_of(one, other, red := make_user("red"), blue := make_user("blue"))
    house.guild("Reds", one, red)
    rival = house.guild("Blues", blue, other)
    yield
    house.write(one, "new_guild_match", rival=rival.pk, size=2)
    assert blue.notifications.exists()
    yield other.notifications.exists()


@way
def trying_to_beat_their_score(one, other):
    finished(game_id := open_game(other, "quick_play"))
    other.seats.update(legal_moves=1, running_score=30)
    dare = dares.offer(game_id, other)
    yield
    yield goes_through(one, GAMES, gameType="quick_play", mode="dare", challenge=str(dare.pk))


@way
def thanking_them_as_an_organiser(one, other):
    house = club_of(other)
    house.add(one, Role.ORGANISER)
    yield
    house.write(one, "thank_member", member=other.pk, text="For nothing")
    yield other.notifications.exists()


@way
def asking_to_join_their_club(one, other):
    house = Clubhouse(other, is_open=False)
    yield
    house.do(one, "join_club")
    yield other.notifications.exists()


@pytest.mark.parametrize("blocker", ["nobody", "one", "other"])
@pytest.mark.parametrize("way", WAYS)
def test_a_block_closes_every_way(way, blocker, member, friend, clock):
    scene = way(member, friend)
    next(scene)
    if pair := {"one": (member, friend), "other": (friend, member)}.get(blocker):
        Api(pair[0]).send("PUT", f"/neo-crush/players/{pair[1].pk}/block")
    assert next(scene) == (blocker == "nobody")


@pytest.mark.both_databases
@pytest.mark.parametrize("is_block", [True, False])
def test_the_upgrade_ends_a_mentoring_across_a_block_and_not_a_mute(member, friend, is_block):
    mentoring(member, friend)
    Mute.objects.create(user=friend, other=member, is_block=is_block)
    run_step("neocrush.clubs.migrations.0003_no_mentoring_across_a_block")
    assert Mentorship.objects.exists() != is_block
