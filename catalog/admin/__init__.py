from catalog.admin import duplicates, games, imports, labels

__all__ = ["duplicates", "games", "imports", "labels"]
