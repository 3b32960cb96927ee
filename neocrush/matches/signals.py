from django.dispatch import Signal

# A game has its result, and waits to be counted.
game_finished = Signal()
