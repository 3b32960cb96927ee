"""A match between two guilds of a club: a team battle in which each guild is one team."""

from dataclasses import dataclass

from django.db.models import Q, QuerySet
from django.utils import timezone

from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.web.refusals import BadInput, NotAllowed, WrongState, get_or_refuse
from neocrush.activities.models import GuildMatch
from neocrush.activities.services import guilds
from neocrush.chat.blocks import kept_apart_from
from neocrush.clubs.access import Access
from neocrush.clubs.models import Club, Guild, Membership
from neocrush.clubs.services import feed
from neocrush.matches import hosting
from neocrush.matches.choices import DEFAULT_SECONDS, Mode, Status
from neocrush.matches.models import Match, Seat
from neocrush.ranked.models import Standing
from neocrush.ranked.services import leaderboards


def challenge(access: Access, rival_id: int, size: int) -> Match:
    """Both guilds' members are invited, and the first to come take the seats."""
    home = guilds.captained(access)
    away = get_or_refuse(access.club.guilds.exclude(pk=home.pk), rival_id, "guild")
    if min(home.members.count(), away.members.count()) < size:
        raise BadInput.in_field("size", f"Both guilds need {size} members for that.")
    if matches_of(home).filter(game__status=Status.WAITING).exists():
        raise WrongState("Your guild has a match waiting for players already.")
    game = Match(mode=Mode.TEAMS, max_players=2 * size, time_limit=DEFAULT_SECONDS)
    game.title, game.team_names = f"{home.name} v {away.name}", [home.name, away.name]
    both = access.club.members.filter(guild__in=[home, away]).select_related("user")
    apart = kept_apart_from(access.require_member().user)
    invited = [each.user for each in both.exclude(user__in=apart)]
    game = hosting.open_room(game, [Seat(user=access.user, team=1)], invited)
    GuildMatch.objects.create(club=access.club, game=game, home=home, away=away)
    return game


def open_rematch(game: Match, seat: Seat) -> Match:
    """Open any game's rematch. A guild match stays one, if nobody has left their guild."""
    match = GuildMatch.objects.filter(game=game).first() if game.team_names else None
    if not (match and _is_intact(match, game)):
        return hosting.open_rematch(game, seat)
    again = hosting.open_rematch(game, seat, title=game.title, team_names=game.team_names)
    GuildMatch.objects.create(club=match.club, game=again, home=match.home, away=match.away)
    return again


def _is_intact(match: GuildMatch, game: Match) -> bool:
    present = set(match.club.members.exclude(guild=None).values_list("user", "guild"))
    people = [seat for seat in game.seats.all() if not seat.bot]
    return all((seat.user_id, match.guild_ids[seat.team or 1]) in present for seat in people)


def team_for(game: Match, user: User) -> int | None:
    if not (game.team_names and (match := GuildMatch.objects.filter(game=game).first())):
        return None
    sides = [match.home_id, match.away_id]
    if not (own := Membership.objects.active().filter(user=user, guild__in=sides).first()):
        raise NotAllowed("This match is for the members of its two guilds.", code="not_invited")
    return sides.index(own.guild_id) + 1


def count_game(game: Match) -> None:
    if not (game.team_names and (match := GuildMatch.objects.filter(game=game).first())):
        return
    match.winning_team = next((seat.team for seat in game.seats.all() if seat.beat), None)
    match.save()
    outcome = f"{match.winner_name} won" if match.winning_team else "a tie"
    feed.post_news(match.club, None, f"{game.title}: {outcome}.", game.get_absolute_url())


def matches_of(guild: Guild) -> QuerySet[GuildMatch]:
    own = GuildMatch.objects.filter(Q(home=guild) | Q(away=guild))
    return own.exclude(game__status=Status.CANCELLED).select_related("game").order_by("-id")


@dataclass(frozen=True)
class GuildRecord:
    guild: Guild
    members: int
    played: int
    won: int
    points: int
    """Its members' points this month."""


def standings(club: Club) -> list[GuildRecord]:
    """By matches won, and then by points."""
    members = dict(club.members.exclude(guild=None).values_list("user", "guild"))
    month = leaderboards.period_of("monthly", timezone.now())
    totals = Standing.objects.filter(board=leaderboards.TOTAL, period=month)
    points = dict(totals.filter(user__id__among=members).values_list("user", "score"))
    played = list(club.guild_matches.filter(game__status=Status.COMPLETED))
    records = [
        GuildRecord(
            guild=guild,
            members=list(members.values()).count(guild.pk),
            played=sum(guild.pk in match.guild_ids.values() for match in played),
            won=sum(match.guild_ids.get(match.winning_team or 0) == guild.pk for match in played),
            points=sum(score for user, score in points.items() if members[user] == guild.pk),
        )
        for guild in club.guilds.order_by("id")
    ]
    return sorted(records, key=lambda record: (-record.won, -record.points))
