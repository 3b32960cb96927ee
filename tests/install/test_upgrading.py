"""A database as the first release left it opens, whole, in this one."""

from PIL import Image

from tests.servers import new_site

FIRST_SCHEMA = """
from datetime import timedelta
from django.db import connection
from django.utils import timezone
from django.db.migrations.executor import MigrationExecutor

targets = [("catalog", "0002_genres"), ("deck", "0001_initial"), ("reviews", "0001_initial")]
model = MigrationExecutor(connection).migrate(targets).apps.get_model
for title in ("Grand Tour Atlas V", "Moss"):
    game = model("catalog.Game").objects.create(title=title, cover="covers/old.webp")
game.developers.create(name="Fern", slug="fern")
user = model("accounts.User").objects.create(username="early")
model("reviews.Review").objects.create(game=game, user=user, rating=8, comment="Still here")
now = timezone.now()
orders = model("deck.Order").objects
order = orders.create(user=user, status="paid", total_cents=1200, expires_at=now)
prices = {"monthly_price_cents": 1200, "per_copy_cents": 1200}
line = order.lines.create(game=game, months=1, copies=1, **prices)
payment = order.payments.create(reference="old", amount_cents=1200, paid_at=now)
payment.leases.create(user=user, game=game, line=line, starts_at=now, ends_at=now + timedelta(30))
"""
ASKING = """
from django.test import Client
get = Client(SERVER_NAME="localhost").get
print([get("/api/games", {"q": q}).json()["games"][0]["title"] for q in ("gta 5", "fren")])
print(get("/api/games/2/reviews").json()["reviews"][0]["comment"])
print(Lease.objects.active().get().status)
"""


def test_an_earlier_database_is_upgraded_by_any_command(tmp_path):
    with new_site(tmp_path, CROSSHOC_DEBUG="on") as site:
        site.python(FIRST_SCHEMA).check_returncode()
        covers = tmp_path / "data/uploads/covers"
        covers.mkdir(parents=True)
        Image.new("RGB", (1600, 900)).save(covers / "old.webp")

        answer = site.run("shell", "-v0", "-c", ASKING)

        assert answer.stdout == "['Grand Tour Atlas V', 'Moss']\nStill here\nactive\n", (
            answer.stderr
        )
        assert Image.open(covers / "old-480.webp").width == 480
