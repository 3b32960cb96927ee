"""The 404 page, which says what became of the thing if this reader may know."""

from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from crosshoc_site.foundation.notifications.models import Notification
from crosshoc_site.foundation.web.gone import Gone, find
from crosshoc_site.pages.bare import bare_page


def explain(request: HttpRequest, error: Exception) -> HttpResponse | None:
    raised = next((each for each in (error, error.__cause__) if isinstance(each, Gone)), None)
    if not (gone := raised or _looked_up(request.path, request.user.pk)):
        return None
    return bare_page("gone.html", {"gone": gone}, 404)


def _looked_up(path: str, reader_id: int | None) -> Gone | None:
    if not path.isprintable():
        return None
    return find(path, reader_id) or (_once_told(path, reader_id) if reader_id else None)


def _once_told(path: str, reader_id: int) -> Gone | None:
    """Whoever was sent a link knows that there was something at it."""
    news = Notification.objects.filter(user=reader_id, url__startswith=path).order_by("-id")
    for each in news:
        if each.url[len(path) :][:1] in ("", "?", "#"):
            text = f"You were told: “{each}” That has since ended, or is no longer open to you."
            return Gone(text, reverse("notifications"), "Your notifications")
    return None
