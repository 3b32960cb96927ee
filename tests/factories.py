import json
from io import BytesIO

from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.test import Client
from openpyxl import Workbook
from PIL import Image

from catalog import services
from catalog.labels import find_or_create
from catalog.models import Game, Genre
from crosshoc_site.foundation.accounts import tokens
from crosshoc_site.foundation.accounts.models import User
from deck import checkout, settlement
from deck.gateways import trial
from deck.models import Offer
from deck.stock import downloads, units
from neocrush.matches.choices import Mode
from neocrush.matches.models import Match
from neocrush.matches.services import start_solo
from reviews.models import Review
from reviews.services import recount_reviews
from tests import PASSWORD


def make_user(name, **fields):
    return User.objects.create_user(name, f"{name}@example.org", PASSWORD, **fields)


def raw_game(title="Quest", genres=(), platforms=(), developers=(), tags=(), **fields):
    """It is not listed until `refreshed`, which costs about the same for one game as for many."""
    game = Game.objects.create(title=title, **fields)
    for position, name in enumerate(genres):
        game.genre_links.create(genre=Genre.objects.get(name=name), position=position)
    for labels, names in [
        (game.platforms, platforms),
        (game.developers, developers),
        (game.tags, tags),
    ]:
        if names:
            labels.add(*find_or_create(labels.model, names).values())
    return game.pk


@transaction.atomic
def refreshed(game_ids):
    games = Game.objects.filter(pk__in=list(game_ids)).order_by("pk")
    services.refresh_games(list(games.locked()))
    return list(games)


def make_game(*values, **fields):
    return refreshed([raw_game(*values, **fields)])[0]


def add_reviews(game, *ratings, **fields):
    for rating in ratings:
        author = make_user(f"reviewer{User.objects.count()}")
        Review.objects.create(game=game, user=author, rating=rating, **fields)
    recount_reviews(game.pk)
    game.refresh_from_db()


def buy(user, game, months=3, copies=1):
    order = checkout.place_order(user, game, months, copies)
    trial.pay(order)
    settlement.sync(order.pk)
    return user.leases.get(line__order=order)


def picture_file(size=(600, 400), **save_options):
    data = BytesIO()
    Image.new("RGB", size, "teal").save(data, "JPEG", **save_options)
    return SimpleUploadedFile("picture.jpg", data.getvalue(), "image/jpeg")


class Api:
    """Calls the API as an outside program would: with a token, and no cookie or CSRF token."""

    def __init__(self, user=None):
        headers = {"Authorization": f"Bearer {tokens.issue(user)}"} if user else {}
        self.client = Client(enforce_csrf_checks=True, headers=headers)

    def get(self, path, status=200):
        return self._body(self.client.get(f"/api{path}"), status)

    def post(self, path, body=None, status=200, **headers):
        data = body if isinstance(body, bytes) else json.dumps(body or {})
        response = self.client.post(f"/api{path}", data, "application/json", headers=headers)
        return self._body(response, status)

    def send(self, method, path, status=204):
        return self._body(self.client.generic(method, f"/api{path}"), status)

    @staticmethod
    def _body(response, status):
        assert response.status_code == status, response.content
        if status == 204:
            return None
        return response.json()["error"] if status >= 400 else response.json()


def start_practice(user, time_limit):
    return start_solo(user, Match(mode=Mode.PRACTICE, time_limit=time_limit))


def stock(game, *texts, platform="PC", kind="key"):
    offer = Offer.objects.filter(game=game, platform=platform).first()
    units.save_offer(offer := offer or Offer(game=game, platform=platform, kind=kind), texts)
    return offer


def attach(game, data, name="setup.exe"):
    download = downloads.begin(game, name, len(data), 0, "")
    downloads.receive(download, 0, len(data), BytesIO(data))
    return download


def workbook(formats=None, **sheets):
    book = Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    for cell, number_format in (formats or {}).items():
        sheet[cell].number_format = number_format
    book.save(data := BytesIO())
    return data.getvalue()
