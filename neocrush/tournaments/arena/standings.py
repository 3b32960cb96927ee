"""An arena's standings, teams, games in play and best move, as its pages and the API show them."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from crosshoc_site.foundation.realtime.audience import Audience
from neocrush.clubs.models import Guild
from neocrush.matches import plies
from neocrush.matches.choices import Status as GameStatus
from neocrush.matches.models import SEAT_SCORE, Match, Seat, read_duel
from neocrush.pages.excerpts import excerpt
from neocrush.rewards.prizes import PODIUM
from neocrush.tournaments.models import ArenaPlayer, BestMove, Format, Pairing, Status, Tournament

# Only its best count, so that a guild does not win by its size.
COUNTED_FOR_A_TEAM = 5
ROWS_A_PAGE = 10
GAMES_SHOWN = 6


@dataclass(frozen=True)
class Team:
    guild: Guild
    points: int
    players: list[ArenaPlayer]


@dataclass(frozen=True)
class Race:
    """A game in play, with its live scores."""

    game_id: UUID
    has_begun: bool
    sides: list[tuple[ArenaPlayer, int]]
    is_duel: bool = False
    """Then each side has its ice in place of a score, and less is better."""

    @property
    def share(self) -> int:
        """The first player's percentage of the points so far."""
        one, other = (score + 1 for _, score in self.sides)
        return round(100 * (other if self.is_duel else one) / (one + other))


def excitement(one: int, other: int) -> float:
    """High scores, and close ones."""
    return min(one, other) ** 2 / max(one, other, 1)


def players_of(tournament: Tournament) -> list[ArenaPlayer]:
    """Once it is over, those who got no place come last."""
    players = list(tournament.arena.players.filter(is_removed=False).in_order())
    if tournament.status == Status.COMPLETED:
        players.sort(key=lambda each: each.entrant.place is None)
    return players


def teams_of(players: list[ArenaPlayer]) -> list[Team]:
    """`players` is in the order of the standings, which also breaks a tie between teams."""
    by_guild = defaultdict(list)
    for each in players:
        if each.guild_id:
            by_guild[each.guild_id].append(each)
    guilds = Guild.objects.in_bulk(by_guild)
    teams = [
        Team(guilds[pk], sum(each.points for each in own[:COUNTED_FOR_A_TEAM]), own)
        for pk, own in by_guild.items()
    ]
    return sorted(teams, key=lambda team: -team.points)


def races_of(tournament: Tournament, players: list[ArenaPlayer]) -> list[Race]:
    """The most exciting comes first."""
    by_user = {each.entrant.user_id: each for each in players}
    games = defaultdict[tuple[UUID, bool], list[tuple[ArenaPlayer, int]]](list)
    seats = Seat.objects.filter(game__in=tournament.running_games)
    for game_id, status, user_id, score, stored_duel in seats.values_list(
        "game", "game__status", "user", SEAT_SCORE, "game__stored_duel"
    ):
        if user_id in by_user:
            sides = games[game_id, status != GameStatus.WAITING]
            duel = read_duel(stored_duel)
            sides.append((by_user[user_id], duel.sides[len(sides)].load if duel else score))
    races = [
        Race(*game, sides, tournament.is_of_duels)
        for game, sides in games.items()
        if len(sides) == 2
    ]
    return sorted(races, key=lambda race: -excitement(*(score for _, score in race.sides)))


def note_best_move(game: Match) -> None:
    """For any finished game. Replaying them all when the arena ends would take minutes."""
    in_arena = Pairing.objects.filter(game=game, tournament__format=Format.ARENA)
    if not (game.is_contest and in_arena.exists()):
        return
    moves = [
        (ply.outcome.player.score - ply.before.score, ply.outcome.player.seq, seat)
        for seat in game.seats.all()
        for ply in plies.own_plies(seat)
    ]
    if moves:
        points, seq, seat = max(moves, key=lambda move: move[0])
        BestMove.objects.create(seat=seat, seq=seq, points=points)


def best_move_of(tournament: Tournament) -> BestMove | None:
    """Among those who got a place, in games that stand."""
    moves = BestMove.objects.filter(
        seat__game__pairing__tournament=tournament,
        seat__game__status=GameStatus.COMPLETED,
        seat__user__in=tournament.entrants.exclude(place=None).values("user"),
        seat__is_held=False,
        points__gt=0,
    )
    return moves.select_related("seat__user").order_by("-points", "seat").first()


def overview(tournament: Tournament) -> dict[str, Any]:
    players, is_finished = players_of(tournament), tournament.status == Status.COMPLETED
    races = races_of(tournament, players) if tournament.status == Status.ACTIVE else []
    return {
        "tournament": tournament,
        "arena": tournament.arena,
        "players": players,
        "races": races,
        "teams": teams_of(players),
        "podium": [each for each in players[:PODIUM] if each.entrant.place],
        "best_move": is_finished and best_move_of(tournament),
        "game_count": is_finished and tournament.game_count,
    }


def tables_of(tournament: Tournament, audience: Audience) -> dict[str, Any]:
    """For `arena/standing.html`."""
    seen = overview(tournament)
    standings = excerpt(seen["players"], lambda each: each.entrant.user_id, audience, ROWS_A_PAGE)
    return seen | {"standings": standings, "shown_races": seen["races"][:GAMES_SHOWN]}
