from django.db import models


class Status(models.TextChoices):
    DRAFT = "draft"
    PUBLISHED = "published"
    ARCHIVED = "archived"


class Badge(models.TextChoices):
    TRENDING = "trending", "Trending"
    TOP_RATED = "top-rated", "Top Rated"
    EDITORS_PICK = "editors-pick", "Editor's Pick"
    NEW = "new", "New"


class Kind(models.TextChoices):
    """What a game is to its parent. The code calls all four editions."""

    EDITION = "edition"
    PORT = "port"
    BUNDLE = "bundle"
    ADD_ON = "add-on", "Add-on"
