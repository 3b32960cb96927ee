"""The migrations carry rows along.

tests/promises/ opens the released site, which has had every released migration already.
"""

import pytest
from PIL import Image

from tests.promises.release import said
from tests.servers import empty_site

pytestmark = pytest.mark.slow

FIRST_SCHEMA = """
from datetime import timedelta
from django.db import connection
from django.utils import timezone
from django.db.migrations.executor import MigrationExecutor

targets = [("catalog", "0002_genres"), ("deck", "0001_initial"), ("reviews", "0001_initial")]
targets += [("matches", "0001_initial"), ("competition", "0001_initial")]
model = MigrationExecutor(connection).migrate(targets).apps.get_model
for title in ("Grand Tour Atlas V", "Moss"):
    game = model("catalog.Game").objects.create(title=title, cover="covers/old.webp")
game.developers.create(name="Fern", slug="fern")
user = model("accounts.User").objects.create(username="early")
model("reviews.Review").objects.create(game=game, user=user, rating=8, comment="Still here")
renamed = model("contenttypes.ContentType").objects.create(app_label="matches", model="game")
user.user_permissions.create(content_type=renamed, codename="view_game")
now = timezone.now()
orders = model("deck.Order").objects
order = orders.create(user=user, status="paid", total_cents=1200, expires_at=now)
prices = {"monthly_price_cents": 1200, "per_copy_cents": 1200}
line = order.lines.create(game=game, months=1, copies=1, **prices)
payment = order.payments.create(reference="old", amount_cents=1200, paid_at=now)
payment.leases.create(user=user, game=game, line=line, starts_at=now, ends_at=now + timedelta(30))

from neocrush.engine import board, player, runs
start = player.begin(player.Setup("early"))
swap = player.Swap(*runs.legal_swaps(start.board)[0], 1000)
end = player.play(start, swap).player
match = model("matches.Game").objects.create(
    id="0" * 32, game_type="quick_play", mode="practice", status="completed", max_players=1,
    time_limit=60, seed="early", starts_at=now, finished_at=now,
)
counts = ["seq", "legal_moves", "gems_matched", "combos_created", "power_ups_used", "doubled_moves"]
seat = match.seats.create(
    user=user, ending="time", ends_at=now, board=board.format_board(end.board),
    running_score=end.score, **{name: getattr(end, name) for name in counts},
)
model("matches.Move").objects.create(seat_id=seat.pk, seq=1, **swap._asdict())
"""
BACKING_UP = """
import json, zipfile
from crosshoc_site.operations.backups import tables
with zipfile.ZipFile("old.zip", "w") as archive:
    manifest = {"format": 1, "made_at": "", "uploads": 1, "migrations": targets, "tables": {}}
    for table, each in tables.tables_of(model.__self__).items():
        with archive.open(tables.entry_for(table), "w") as entry:
            counted = {"rows": tables.write_rows(each, entry), "last_id": tables.last_id(each)}
        manifest["tables"][table] = counted
    archive.write("old.webp", "uploads/covers/old.webp")
    archive.writestr("secret-key", "old")
    archive.writestr("manifest.json", json.dumps(manifest))
"""
ASKING = """
from django.core.management import call_command
from django.test import Client
from deck.models import Lease
get = Client(SERVER_NAME="localhost").get
print([get("/api/games", {"q": q}).json()["games"][0]["title"] for q in ("gta 5", "fren")])
print(get("/api/games/2/reviews").json()["reviews"][0]["comment"])
print(Lease.objects.active().get().status)
print(Lease.objects.get().user.get_all_permissions())
call_command("verify_game", "0" * 32)
"""


def test_a_backup_of_earlier_tables_is_upgraded_with_its_rows(tmp_path_factory):
    """A restore makes the old tables, fills them, and then upgrades them as any command would."""
    old = tmp_path_factory.mktemp("old")
    Image.new("RGB", (1600, 900)).save(old / "old.webp")
    with empty_site(old) as site:
        said(site.python(FIRST_SCHEMA + BACKING_UP))
    with empty_site(tmp_path_factory.mktemp("earlier"), CROSSHOC_DEBUG="on") as site:
        said(site.run("restore", old / "old.zip"))
        answers = said(site.python(ASKING))
    assert answers.startswith(
        "['Grand Tour Atlas V', 'Moss']\nStill here\nactive\n{'matches.view_match'}\nearly: "
    )
    assert Image.open(site.data / "uploads/covers/old-480.webp").width == 480
