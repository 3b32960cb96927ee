from datetime import timedelta

from deck.stock import loans
from tests.factories import Api


def offers_of(game):
    return {o["platform"]: o["available"] for o in Api().get(f"/games/{game.pk}")["offers"]}


def key_of(user, game):
    return Api(user).get(f"/deck/access/{game.pk}").get("key")


def order(user, game, status=201, **more):
    body = {"gameId": game.pk, "leasePeriod": 1, "copies": 1} | more
    return Api(user).post("/deck", body, status)


def pass_days(clock, days):
    clock.shift(timedelta(days))
    loans.settle_what_has_lapsed()


def decide(staff_client, unit, deed, text=""):
    """As from the unit's page, opened just now."""
    address = f"/admin/deck/unit/{unit.pk}/change/"
    seen = staff_client.get(address).context["unit"].standing
    return staff_client.post(address, {"deed": deed, "text": text, "seen": seen})
