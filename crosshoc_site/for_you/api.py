from typing import Annotated

from django.http import HttpRequest
from django.utils import timezone
from ninja import Query, Router
from pydantic import Field

from catalog.api import SimilarGame, summaries
from catalog.browse.overview import overview_for
from catalog.models import FormerGame, Game
from catalog.recommending.personal import MOST_FOLLOWED, OWN_FIELDS, recommend
from catalog.recommending.preferences import Preference
from catalog.views.games import open_game
from crosshoc_site.for_you.services import preferences_of, set_dismissed
from crosshoc_site.foundation.accounts.authentication import ANYONE, MemberRequest, member_or_none
from crosshoc_site.foundation.web import limits
from crosshoc_site.foundation.web.refusals import NotSignedIn
from crosshoc_site.foundation.web.schemas import Output

router = Router(tags=["games"], by_alias=True)

GameId = Annotated[int, Field(ge=1, lt=2**63)]


class Recommendations(Output):
    games: list[SimilarGame]


@router.get("/recommendations", response=Recommendations, auth=ANYONE)
def recommendations(
    request: HttpRequest,
    like: Annotated[list[GameId], Query(max_length=MOST_FOLLOWED)] = [],  # noqa: B006
    limit: Annotated[int, Query(ge=1, le=50)] = 10,
) -> Recommendations:
    limits.SEARCHES.take_for(request)
    if like:
        now, liked = timezone.now(), _open_games(request, like)
        preferences = [Preference.from_like(game.pk, now) for game in liked]
        found = recommend(preferences, overview_for(request), limit, own=liked)
    elif user := member_or_none(request):
        found = recommend(preferences_of(user), overview_for(request), limit)
    else:
        raise NotSignedIn("Sign in, or name some games with like=ID.")
    games = summaries([each.game for each in found], request)
    pairs = zip(games, found, strict=True)
    return Recommendations(games=[SimilarGame(**dict(g), reason=each.reason) for g, each in pairs])


def _open_games(request: HttpRequest, ids: list[int]) -> list[Game]:
    """A reason names the liked game, so one whose page would not open is left out."""
    games = Game.objects.open_to(member_or_none(request)).only(*OWN_FIELDS)
    found = {game.pk: game for game in games.filter(pk__among=ids)}
    if missing := set(ids) - found.keys():
        former = dict(FormerGame.objects.filter(pk__among=missing).values_list("pk", "game"))
        successors = games.in_bulk(former.values())
        found |= {pk: successors[now] for pk, now in former.items() if now in successors}
    return [found[pk] for pk in ids if pk in found]


@router.put("/games/{game_id}/not-interested", response={204: None})
def dismiss(request: MemberRequest, game_id: int) -> None:
    set_dismissed(request.user, open_game(request, game_id).pk, is_dismissed=True)


@router.delete("/games/{game_id}/not-interested", response={204: None})
def undismiss(request: MemberRequest, game_id: int) -> None:
    set_dismissed(request.user, open_game(request, game_id).pk, is_dismissed=False)
