from django.dispatch import Signal

# The game `other` is about to be merged into the game `kept`, and deleted. Receivers move their
# rows from one to the other. Both games are locked, and the merge is one transaction.
pre_merge = Signal()

# A platform, studio or tag of the games in `game_ids` has been renamed, merged or deleted.
relabelled = Signal()
