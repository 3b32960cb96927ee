from django.dispatch import Signal

# The game `other` is about to be merged into the game `kept`, and deleted. Receivers move their
# rows from one to the other. Both games are locked, and the merge is one transaction.
pre_merge = Signal()
