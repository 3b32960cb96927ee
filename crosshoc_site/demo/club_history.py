"""The sample club's days: games, chat, guild matches, a championship and an event's levels."""

from datetime import UTC, datetime, timedelta
from random import Random

from django.utils import timezone

from crosshoc_site.demo.bot_play import play_out
from crosshoc_site.demo.samples import read_fixture
from crosshoc_site.foundation.accounts.models import User
from neocrush.achievements import services as achievements
from neocrush.activities.models import GuildMatch
from neocrush.activities.services import counting, guild_matches
from neocrush.chat.models import Message
from neocrush.clubs.access import access_to
from neocrush.clubs.models import Club
from neocrush.dares import services as dares
from neocrush.events import services as events
from neocrush.events.models import Event, EventTry
from neocrush.matches.choices import DEFAULT_SECONDS, SPEED_SECONDS, GameType, Mode
from neocrush.matches.models import Match, Seat
from neocrush.matches.services import save_new
from neocrush.ranked.services import results
from neocrush.solo.services import daily
from neocrush.tournaments import director
from neocrush.tournaments.arena import director as arenas
from neocrush.tournaments.arena import entry as arena_entry
from neocrush.tournaments.arena import standings
from neocrush.tournaments.models import Arena, Tournament

# Each day's games are a little older than the moment that makes them, so that all have ended.
LEAD = timedelta(minutes=10)
RATED_DAYS = 8
DAILY_DAYS = 3
ARENA_GAMES_EACH = 3


class History:
    def __init__(self, club: Club) -> None:
        fixture = read_fixture("demo-club.toml")
        self.club, self.lines = club, fixture["chat"]
        stored = {m.user.username: m for m in club.members.select_related("user", "guild")}
        self.cast = [
            (member, entry)
            for entry in fixture["member"]
            for name, member in stored.items()
            if member.user.is_sample and name.startswith(entry["name"])
        ]
        self.strengths = {member.user_id: entry["bot"] for member, entry in self.cast}

    def play_days(self, days: int) -> None:
        """Play today and the days before it."""
        for days_ago in reversed(range(days)):
            when = timezone.now() - LEAD - timedelta(days=days_ago)
            present = [
                member.user
                for member, entry in self.cast
                if member.joined_at < when and days_ago >= entry.get("stopped", 0)
            ]
            if len(present) >= 2:
                self._play_day(when, days_ago, present)
        for member, _ in self.cast:
            achievements.review(member.user)

    def _play_day(self, when: datetime, days_ago: int, present: list[User]) -> None:
        dice = Random(days_ago)
        one, other = dice.sample(present, 2)
        if days_ago % 2:
            self._play(Match(mode=Mode.SPEED, time_limit=SPEED_SECONDS), [Seat(user=one)], when)
        else:
            is_rated = days_ago < RATED_DAYS
            seconds = DEFAULT_SECONDS if is_rated else SPEED_SECONDS
            battle = Match(mode=Mode.BATTLE, time_limit=seconds, rated=is_rated)
            self._play(battle, [Seat(user=one), Seat(user=other)], when)
        if days_ago < RATED_DAYS and days_ago % 2:
            duel = Match(
                mode=Mode.DUEL, time_limit=DEFAULT_SECONDS, rated=True, for_leaderboards=False
            )
            self._play(duel, [Seat(user=one), Seat(user=other)], when + LEAD / 2)
        for user in present[: max(DAILY_DAYS - abs(days_ago - 1), 0)]:
            self._daily(user, when)
        if days_ago % 14 == 1:
            self._guild_match(when - LEAD)
        if days_ago % 3 == 0:
            text = dice.choice(self.lines)
            Message.objects.create(room=self.club.chat_room, author=other, text=text, sent_at=when)

    def _save(self, game: Match, seats: list[Seat]) -> None:
        game.game_type = GameType.MULTIPLAYER if len(seats) > 1 else GameType.QUICK_PLAY
        game.max_players, game.host = len(seats), seats[0].user
        save_new(game)
        for seat in seats:
            seat.game = game
        Seat.objects.bulk_create(seats)

    def _play(self, game: Match, seats: list[Seat], when: datetime) -> None:
        self._save(game, seats)
        self._count(game, when)

    def _count(self, game: Match, when: datetime) -> None:
        game, last_post = (
            play_out(game.pk, when, self.strengths),
            self.club.posts.order_by("id").last(),
        )
        if game.cancelled_for:
            return
        results.count_game(game)
        guild_matches.count_game(game)
        counting.count_game(game, list(game.seats.all()))
        self.club.posts.filter(pk__gt=last_post.pk if last_post else 0).update(posted_at=when)

    def _daily(self, user: User, when: datetime) -> None:
        challenge = daily.of_day(when.astimezone(UTC).date())
        if not challenge.entries.filter(user=user).exists():
            game, seat = daily.new_game(challenge, user, is_first=True), Seat(user=user)
            self._play(game, [seat], when)
            challenge.entries.create(user=user, seat=seat, as_guest=False)

    def send_dare(self) -> None:
        seat = dares.daring_seats().filter(user__in=self.strengths, game__mode=Mode.SPEED).last()
        if seat and seat.user:
            dare = dares.offer(seat.game_id, seat.user)
            dares.post_to_club(access_to(self.club, seat.user), dare.pk)

    def _guild_match(self, when: datetime) -> None:
        guilds = list(self.club.guilds.order_by("id")[:2])
        sides = [
            [member.user for member, _ in self.cast if member.guild == guild][:2]
            for guild in guilds
        ]
        if [len(side) for side in sides] != [2, 2]:
            return
        names = [guild.name for guild in guilds]
        game = Match(
            mode=Mode.TEAMS, time_limit=SPEED_SECONDS, title=" v ".join(names), team_names=names
        )
        self._save(
            game,
            [Seat(user=user, team=team) for team, side in enumerate(sides, 1) for user in side],
        )
        GuildMatch.objects.create(club=self.club, game=game, home=guilds[0], away=guilds[1])
        self._count(game, when)

    def play_championship(self, name: str, when: datetime) -> None:
        cup = Tournament.objects.create(
            name=name, club=self.club, max_players=4, time_limit=SPEED_SECONDS
        )
        for member, _ in self.cast[:4]:
            cup.entrants.create(user=member.user, is_checked_in=True)
        with director.changing(cup.pk) as locked:
            director.begin(locked)
        while games := list(cup.running_games):
            for game in games:
                self._count(game, when + game.round * LEAD)
            director.advance_tournaments()
        Tournament.objects.filter(pk=cup.pk).update(starts_at=when, finished_at=when + 3 * LEAD)

    def play_arena(self, name: str, when: datetime) -> None:
        night = Tournament.objects.create(
            name=name, club=self.club, format="arena", time_limit=SPEED_SECONDS
        )
        arena = Arena.objects.create(tournament=night, minutes=5, has_teams=True)
        for member, _ in self.cast[:4]:
            arena_entry.enter(night.pk, member.user)
        for number in range(ARENA_GAMES_EACH):
            arenas.advance(night.pk)
            for game in night.running_games:
                self._count(game, when + timedelta(seconds=90 * number))
                standings.note_best_move(Match.objects.with_seats().get(pk=game.pk))
        Arena.objects.filter(pk=arena.pk).update(ends_at=when + LEAD / 2)
        arenas.advance(night.pk)
        Tournament.objects.filter(pk=night.pk).update(starts_at=when, finished_at=when + LEAD)

    def play_event(self, event: Event) -> None:
        for number, level in enumerate(event.levels.all()):
            for member, _ in self.cast[: 3 - number]:
                self._save(game := events.new_game(level), [Seat(user=member.user)])
                EventTry.objects.create(game=game, level=level)
                play_out(game.pk, timezone.now() - 3 * LEAD, self.strengths)
