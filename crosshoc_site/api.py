"""The API's root: its routers, and the one shape that every error takes."""

import json
import logging
from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.core.exceptions import RequestDataTooBig, TooManyFieldsSent
from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.csrf import csrf_exempt
from ninja import NinjaAPI
from ninja.errors import AuthenticationError, HttpError, ValidationError
from ninja.parser import Parser

from catalog.api import router as catalog_router
from crosshoc_site.for_you.api import router as for_you_router
from crosshoc_site.foundation.accounts.api import router as accounts_router
from crosshoc_site.foundation.accounts.authentication import MEMBER
from crosshoc_site.foundation.web import refusals
from crosshoc_site.pages.errors import answer_fault, as_json
from deck.api import router as deck_router
from neocrush.achievements.api import router as achievements_router
from neocrush.activities.api import router as notes_router
from neocrush.chat.api import router as blocks_router
from neocrush.chat.api import router_for_rooms
from neocrush.clubs.api import router as clubs_router
from neocrush.matches.api import router as replay_router
from neocrush.play.api import router as play_router
from neocrush.ranked.api import router as ranked_router
from neocrush.rooms import ROOM_KINDS
from neocrush.solo.api import router as solo_router
from neocrush.tournaments.api import router as tournament_router
from reviews.api import router as reviews_router

logger = logging.getLogger(__name__)


MAX_JSON_DEPTH = 32


class ShallowParser(Parser):
    def parse_body(self, request: HttpRequest) -> Any:
        body = json.loads(request.body, parse_constant=_refuse_constant)
        level = [body]
        for _ in range(MAX_JSON_DEPTH):
            nests = [each for each in level if isinstance(each, list | dict)]
            level = [
                v for nest in nests for v in (nest.values() if isinstance(nest, dict) else nest)
            ]
        if level:
            raise ValueError("Nested too deep")
        return body


def _refuse_constant(name: str) -> None:
    raise ValueError(f"{name} is not JSON")


api = NinjaAPI(
    title="Crosshoc API", version="1", urls_namespace="api", auth=MEMBER, parser=ShallowParser()
)
api.add_router("/auth", accounts_router)
api.add_router("", catalog_router)
api.add_router("", for_you_router)
api.add_router("", deck_router)
api.add_router("", reviews_router)
api.add_router("/neo-crush", ranked_router)
api.add_router("/neo-crush", clubs_router)
api.add_router("/neo-crush", play_router)
api.add_router("/neo-crush", replay_router)
api.add_router("/neo-crush", solo_router)
api.add_router("/neo-crush", router_for_rooms(ROOM_KINDS))
api.add_router("/neo-crush", blocks_router)
api.add_router("/neo-crush", notes_router)
api.add_router("/neo-crush", achievements_router)
api.add_router("/neo-crush", tournament_router)


@csrf_exempt
def unknown_route(request: HttpRequest) -> HttpResponse:
    return as_json(refusals.NotFound("There is no such route; /api/docs lists them."))


def _invalid_fields(error: ValidationError) -> refusals.Refusal:
    fields: dict[str, list[str]] = {}
    for problem in error.errors:
        # A location is where the value was sent, then for a body its argument, then the field.
        source, *path = problem["loc"]
        name = path[1 if source == "body" else 0 :][:1] or [source]
        fields.setdefault(str(name[0]), []).append(problem["msg"])
    return refusals.BadInput.in_fields(fields)


def _ninja_refusal(error: HttpError) -> refusals.Refusal:
    if error.status_code == 403:
        return refusals.NotAllowed("Send the CSRF token with the cookie, or use a Bearer token.")
    return refusals.BadInput(
        f"The body is not valid JSON, or nests more than {MAX_JSON_DEPTH} deep."
    )


REFUSALS: dict[type[Exception], Callable[[Any], refusals.Refusal]] = {
    refusals.Refusal: lambda error: error,
    ValidationError: _invalid_fields,
    HttpError: _ninja_refusal,
    AuthenticationError: lambda _: refusals.NotSignedIn("Sign in, or send a valid Bearer token."),
    Http404: lambda _: refusals.NotFound("There is nothing at this address."),
    RequestDataTooBig: lambda _: refusals.BadInput("The body is too large."),
    TooManyFieldsSent: lambda _: refusals.BadInput("There are too many parameters."),
}


def _handle(request: HttpRequest, error: Any) -> HttpResponse:
    for kind in type(error).__mro__:
        if kind in REFUSALS:
            return as_json(REFUSALS[kind](error))
    if isinstance(error, OverflowError) and (refusal := refusals.number_too_large(error)):
        return as_json(refusal)
    if response := answer_fault(request, error):
        return response
    if settings.DEBUG:
        raise error
    logger.error("An API request failed: %s", request.path, exc_info=error)
    return as_json(refusals.Refusal("Something went wrong on our side."))


for _kind in [*REFUSALS, Exception]:
    api.add_exception_handler(_kind, _handle)


def explain_wrong_method(
    get_response: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    """Middleware, because django-ninja answers a 405 in plain text before any handler runs."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if response.status_code != 405 or not request.path.startswith("/api/"):
            return response
        explained = as_json(refusals.WrongMethod(f"This route takes {response['Allow']}."))
        explained["Allow"] = response["Allow"]
        return explained

    return middleware
