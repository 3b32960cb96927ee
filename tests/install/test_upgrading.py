"""A database as the first release left it opens, whole, in this one."""

from PIL import Image

from tests.servers import new_site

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
seat.moves.create(seq=1, **swap._asdict())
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
        site.run("verify_game", "0" * 32).check_returncode()


DESCRIBING = """
from django.db import connection
look, cursor = connection.introspection, connection.cursor()
for table in look.table_names():
    for column in look.get_table_description(cursor, table):
        print(table, column.name, column.type_code, column.display_size, column.null_ok)
    for each in look.get_constraints(cursor, table).values():
        print(table, sorted((key, str(value)) for key, value in each.items()))
    cursor.execute(f"SELECT COUNT(*) FROM {table}")
    print(table, cursor.fetchone())
"""


def test_a_first_start_makes_the_database_that_the_migrations_make(tmp_path):
    def described(*first):
        folder = tmp_path / first[0]
        folder.mkdir()
        with new_site(folder) as site:
            site.run(*first).check_returncode()
            return set(site.run("shell", "-v0", "-c", DESCRIBING).stdout.splitlines())

    migrated = described("migrate")
    assert "catalog_genre (13,)" in migrated
    assert described("clearsessions") == migrated
