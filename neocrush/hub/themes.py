"""A club's or an event's look, as custom properties for a `style` attribute.

They colour frames and lie under a scrim. No text and no gem takes them, so all stay legible.
"""

from django.templatetags.static import static

from neocrush.clubs.models import Club
from neocrush.events.models import Event


def club_look(club: Club) -> str:
    colours = f"{club.colour}, {club.second_colour}"
    backdrop = (
        f"url({club.backdrop.url})" if club.backdrop else f"linear-gradient(110deg, {colours})"
    )
    return f"--colours: {colours}; --backdrop: {backdrop}"


def event_look(event: Event) -> str:
    return f"--backdrop: url({static(event.picture)})"
