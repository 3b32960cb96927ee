from catalog.admin import duplicates, games, imports, labels, sales

__all__ = ["duplicates", "games", "imports", "labels", "sales"]
