"""`make chaos`: games and checkouts go on while their servers are killed, and are audited."""
