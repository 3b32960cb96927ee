from typing import Any
from uuid import UUID

from django.core.management import BaseCommand, CommandError, CommandParser

from neocrush.matches.choices import Status
from neocrush.matches.models import Match
from neocrush.matches.verification import discrepancies


class Command(BaseCommand):
    help = "Replays a Neo Crush game, and exits 0 only if the stored result follows."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("game_id", type=UUID, metavar="ID")

    def handle(self, *, game_id: UUID, **options: Any) -> None:
        game = Match.objects.with_seats().filter(pk=game_id).first()
        if game is None:
            raise CommandError(f"There is no game {game_id}.")
        if game.status != Status.COMPLETED:
            raise CommandError(f"This game is {game.status}, so it has no result.")
        if faults := discrepancies(game):
            raise CommandError("\n".join(["The result does not follow from the moves.", *faults]))
        for seat in game.seats.all():
            self.stdout.write(f"{seat.name}: {seat.score:,} points from {seat.seq} swaps")
        self.stdout.write(f"The seed has the published hash, {game.seed_hash}.")
        self.stdout.write("The stored result follows from the seed and the moves.")
