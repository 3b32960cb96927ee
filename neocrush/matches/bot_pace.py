"""When a bot makes its next move."""

from datetime import datetime, timedelta

from neocrush.engine import bots
from neocrush.engine.chance import Stream
from neocrush.matches.models import Seat


def dice_for(seat: Seat, purpose: str) -> Stream:
    """A bot's random numbers. They are the same in every process, and do not use the seed."""
    return Stream(seat.game_id.hex, f"{purpose}:{seat.pk}:{seat.seq}")


def plan_next_move(seat: Seat, now: datetime, steps: int = 0) -> None:
    if seat.bot:
        pause = bots.pause_ms(bots.STRENGTHS[seat.bot], dice_for(seat, "pause"), steps)
        seat.bot_moves_at = now + timedelta(milliseconds=pause)
