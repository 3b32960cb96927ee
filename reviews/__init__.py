"""Members' ratings and reviews of games, with helpful votes and moderation."""
