from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from catalog.cards import CardMaker
from catalog.models import Game
from catalog.services import lock_game
from catalog.views.games import open_game
from crosshoc_site.foundation.accounts.authentication import MemberRequest, member_or_none
from crosshoc_site.foundation.web.edits import SEEN, check_unchanged
from crosshoc_site.foundation.web.http import PageRequest, local_address, see_other, sign_in_first
from crosshoc_site.foundation.web.refusals import Refusal
from reviews import reading, services
from reviews.forms import ReviewForm, ReviewReportForm
from reviews.models import Review

PAGE_SIZE = 10
# A review that was sent after its author had been signed out, kept until they are back.
DRAFT = "review_draft"


def reviews_url(game: Game) -> str:
    return reverse("reviews", args=[game.pk, game.slug])


@require_safe
def review_list(request: HttpRequest, game_id: int, slug: str) -> HttpResponse:
    game = open_game(request, game_id)
    if (game_id, slug) != (game.pk, game.slug):
        return redirect(f"{reviews_url(game)}?{request.GET.urlencode()}".removesuffix("?"))
    draft = request.session.get(DRAFT) if request.user.is_authenticated else None
    is_for_this = draft and draft["game"] == game.pk
    return _list_page(
        request, game, ReviewForm(request.session.pop(DRAFT)) if is_for_this else None
    )


def _list_page(request: HttpRequest, game: Game, sent: ReviewForm | None) -> HttpResponse:
    reader, asked = member_or_none(request), request.GET
    sort: reading.Sort = next((s for s in reading.SORTS if s == asked.get("sort")), "helpful")
    stars = next((n for n in reading.STARS if str(n) == asked.get("stars")), None)
    own = reading.own_review(game, reader)
    reviews = reading.reviews_of(game, reader, sort, stars)
    context = {
        "game": game,
        "card": CardMaker(request).card(game),
        "reviews_url": reviews_url(game),
        "histogram": reading.histogram(game),
        "page": Paginator(reviews, PAGE_SIZE).get_page(asked.get("page")),
        "sorts": reading.SORTS.items(),
        "sort": sort,
        "stars": stars,
        "own": own,
        "form": sent or ReviewForm.of(own),
        "is_writing": bool(sent) or "write" in asked,
    }
    status = 422 if request.method == "POST" else 200
    return render(request, "reviews/list.html", context, status=status)


@require_POST
def write(request: PageRequest, game_id: int) -> HttpResponse:
    game, form = open_game(request, game_id), ReviewForm(request.POST)
    if not (user := member_or_none(request)):
        draft = {name: request.POST.get(name) for name in [*form.fields, SEEN]}
        request.session[DRAFT] = draft | {"game": game.pk}
        return sign_in_first(request, then=reviews_url(game))
    if not form.is_valid():
        return _list_page(request, game, form)
    try:
        with transaction.atomic():
            check_unchanged(form, ReviewForm.of(reading.own_review(lock_game(game.pk), user)))
            review, is_new = services.write_review(user, game.pk, **form.cleaned_data)
    except Refusal as refusal:
        form.add_error(next(iter(refusal.fields), None), refusal.message)
        return _list_page(request, game, form)
    outcome = (
        "saved, and waits for the staff"
        if review.is_hidden
        else "published"
        if is_new
        else "updated"
    )
    messages.success(request, f"Your review is {outcome}.")
    return see_other(_back(request, game))


def _back(request: HttpRequest, game: Game) -> str:
    return local_address(request.POST.get("next") or request.GET.get("next"), reviews_url(game))


@require_http_methods(["GET", "POST"])
@login_required
def delete(request: MemberRequest, review_id: int) -> HttpResponse:
    review = get_object_or_404(request.user.reviews.as_seen_by(request.user), pk=review_id)
    back = _back(request, review.game)
    if request.method == "GET":
        return render(request, "reviews/delete.html", {"review": review, "back": back})
    if services.withdraw_review(review):
        messages.success(request, "Your review is deleted.")
    else:
        messages.success(request, "Your text is deleted. The rating stays hidden.")
    return see_other(back)


def _readable(request: HttpRequest, review_id: int) -> Review:
    reader = member_or_none(request)
    reviews = Review.objects.shown().filter(game__in=Game.objects.open_to(reader))
    return get_object_or_404(reviews.as_seen_by(reader), pk=review_id)


@require_POST
def vote(request: PageRequest, review_id: int) -> HttpResponse:
    back = _back(request, _readable(request, review_id).game)
    if not (user := member_or_none(request)):
        return sign_in_first(request, then=back)
    try:
        services.set_vote(user, review_id, is_helpful=request.POST.get("helpful") == "1")
    except Refusal as refusal:
        messages.error(request, refusal.message)
    if not request.htmx:
        return see_other(back)
    return render(
        request, "reviews/vote.html", {"review": _readable(request, review_id), "here": back}
    )


@require_http_methods(["GET", "POST"])
@login_required
def report(request: MemberRequest, review_id: int) -> HttpResponse:
    review = _readable(request, review_id)
    form = ReviewReportForm(request.POST if request.method == "POST" else None)
    context: dict[str, Any] = {"review": review, "form": form, "back": _back(request, review.game)}
    if form.is_valid():
        try:
            services.report_review(request.user, review_id, **form.cleaned_data)
        except Refusal as refusal:
            form.add_error(None, refusal.message)
        else:
            messages.success(request, "Thank you. The staff will look at that review.")
            return see_other(context["back"])
    return render(request, "reviews/report.html", context, status=422 if form.errors else 200)
