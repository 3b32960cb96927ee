"""What the shop has to hand over: offers, their units, the queue for them, and downloads.

A game's row is the lock for all of its stock.
"""
