from collections.abc import Callable
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from crosshoc_site.foundation.accounts.authentication import player_or_none
from crosshoc_site.foundation.web.http import absolute
from crosshoc_site.foundation.web.previews import Preview
from neocrush.achievements import services, share_picture
from neocrush.achievements.sharing import Boast
from neocrush.pages.shortcuts import page_view

ONE_DAY = 24 * 60 * 60


@require_safe
def achievements_page(request: HttpRequest) -> HttpResponse:
    player = player_or_none(request)
    listed = services.review(player) if player else services.progress_of(None)
    context = {"listed": listed, "unlocked": sum(bool(each.unlock) for each in listed)}
    return render(request, "neocrush/achievements/list.html", context)


@page_view
def shared(request: HttpRequest, find: Callable[[Any], Boast], token: Any) -> HttpResponse:
    boast = find(token)
    preview = Preview(
        title=f"{boast.user.name} in Neo Crush: {boast.headline}",
        description=boast.detail,
        url=absolute(boast.url),
        image=absolute(f"{boast.url}/picture.jpg"),
        is_indexed=False,
    )
    return render(
        request, "neocrush/achievements/shared.html", {"boast": boast, "preview": preview}
    )


@page_view
@cache_control(public=True, max_age=ONE_DAY)
def picture(request: HttpRequest, find: Callable[[Any], Boast], token: Any) -> HttpResponse:
    boast = find(token)
    drawn = share_picture.draw(boast.badge, boast.user.name, boast.headline, boast.detail)
    return HttpResponse(drawn, content_type="image/jpeg")
