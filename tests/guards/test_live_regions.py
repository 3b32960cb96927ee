"""Every live region: each reader gets what their own page has, and a crowd costs no more."""

import html
import re
from pathlib import Path

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from crosshoc_site.foundation.realtime import regions
from crosshoc_site.foundation.realtime.audience import VISITOR, Audience
from neocrush.clubs.models import Role
from tests.factories import make_user
from tests.guards.conftest import filled
from tests.guards.routes import NEO_CRUSH
from tests.neocrush.clubs.conftest import client_of

REGION = re.compile(r'<live-region [^>]*name="([^"]+)"[^>]*>(.*?)</live-region>', re.DOTALL)
TOKEN = re.compile(r'(?<=name="csrfmiddlewaretoken" value=")\w+')


def regions_on(page):
    return {html.unescape(name): TOKEN.sub("", text) for name, text in REGION.findall(page.text)}


def draw(name, readers):
    region, address, arguments = regions.find(name)
    with CaptureQueriesContext(connection) as queries:
        return region.draw_for(Audience(readers, address), **arguments), len(queries)


@pytest.fixture
def seen(world):
    """By region and then by reader, as the pages give them to people of every standing."""
    applicant = make_user("applicant")
    world.club.memberships.create(user=applicant, role=Role.APPLICANT)
    world.club.nights.get().replies.create(
        user=world.friend, occasion=world.club.nights.get().next_at
    )
    people = [None, applicant, world.owner, world.member, world.friend, world.stranger, world.staff]
    addresses = [filled(line, world)[1] for line in NEO_CRUSH if line.startswith("GET")]
    member = client_of(world.member)
    addresses = [each for each in addresses if b'<live-region id="live"' in _bare(member, each)]
    seen = {}
    for person in people:
        client = client_of(person)
        for address in addresses:
            for name, text in regions_on(client.get(address)).items():
                seen.setdefault(name, {})[person.pk if person else VISITOR] = text
    return [person.pk if person else VISITOR for person in people], seen


def _bare(client, address):
    return re.sub(rb'<live-region class="\w+"', b"<live-region", b"".join(client.get(address)))


@pytest.mark.slow
def test_a_region_is_drawn_once_and_shows_each_only_their_own(world, seen, settings):
    readers, seen = seen
    crowd = [make_user(f"fan{n}") for n in range(20)]
    for fan in crowd:
        world.club.memberships.create(user=fan, role=Role.MEMBER)
    drawn = {name: draw(name, readers + [fan.pk for fan in crowd])[1] for name in seen}
    alone = {name: draw(name, readers)[1] for name in seen}
    assert drawn == alone

    world.club.memberships.filter(user__in=crowd).delete()
    for name, pages in seen.items():
        drawings = draw(name, readers)[0]
        assert drawings.keys() == pages.keys(), name
        for reader, page in pages.items():
            assert drawings[reader].splitlines() == page.splitlines(), name

    templates = Path(settings.ASSETS_DIR, "templates")
    written = {str(each.relative_to(templates)) for each in templates.rglob("*_live.html")}
    assert {regions.find(name)[0].template for name in seen} == written


def test_no_page_keeps_asking_for_a_part_of_itself(settings):
    """These three are one person's own, and end by themselves."""
    polling = {
        each.name
        for each in Path(settings.ASSETS_DIR, "templates").rglob("*.html")
        if re.search(r'hx-trigger="[^"]*(every|load delay)', each.read_text())
    }
    assert polling == {"queue.html", "confirming.html", "progress.html"}
