"""Beat my score: a finished game's board, sent as a link for others to play once."""
