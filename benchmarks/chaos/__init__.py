"""`make chaos`: games, tournaments and checkouts go on while servers die, and are audited."""
