import datetime
import uuid

import django.core.validators
import django.db.models.deletion
import django.db.models.expressions
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import catalog.models.fields


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Developer",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                ("slug", models.CharField(editable=False, max_length=100, unique=True)),
            ],
            options={
                "ordering": ["slug"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Genre",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                ("slug", models.CharField(editable=False, max_length=100, unique=True)),
                (
                    "price",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        help_text="In dollars. A month costs about 35% of it. A game's first priced genre decides.",
                        null=True,
                        validators=[django.core.validators.MaxValueValidator(999)],
                    ),
                ),
                (
                    "hue",
                    models.PositiveSmallIntegerField(
                        default=250,
                        help_text="The badge's colour, 0 to 359.",
                        validators=[django.core.validators.MaxValueValidator(359)],
                    ),
                ),
            ],
            options={
                "ordering": ["slug"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Platform",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                ("slug", models.CharField(editable=False, max_length=100, unique=True)),
            ],
            options={
                "ordering": ["slug"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Tag",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                ("slug", models.CharField(editable=False, max_length=100, unique=True)),
            ],
            options={
                "ordering": ["slug"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="CatalogState",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("version", models.UUIDField(default=uuid.uuid4)),
                ("priced_for_year", models.PositiveSmallIntegerField(default=0)),
            ],
            options={
                "constraints": [
                    models.CheckConstraint(condition=models.Q(("id", 1)), name="one_catalog_state")
                ],
            },
        ),
        migrations.CreateModel(
            name="Game",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("title", models.CharField(max_length=250)),
                (
                    "tagline",
                    models.CharField(
                        blank=True, help_text="One line for the banner.", max_length=200
                    ),
                ),
                ("description", models.TextField(blank=True)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("draft", "Draft"),
                            ("published", "Published"),
                            ("archived", "Archived"),
                        ],
                        default="published",
                        max_length=10,
                    ),
                ),
                (
                    "badge",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("trending", "Trending"),
                            ("top-rated", "Top Rated"),
                            ("editors-pick", "Editor's Pick"),
                            ("new", "New"),
                        ],
                        max_length=12,
                    ),
                ),
                (
                    "featured_position",
                    models.PositiveSmallIntegerField(
                        blank=True, help_text="The banner shows the four lowest numbers.", null=True
                    ),
                ),
                ("is_adult", models.BooleanField(default=False, verbose_name="adult")),
                (
                    "is_sample",
                    models.BooleanField(default=False, editable=False, verbose_name="sample"),
                ),
                (
                    "released_on",
                    models.DateField(
                        blank=True,
                        help_text="For a month, quarter or year, its first day.",
                        null=True,
                    ),
                ),
                (
                    "release_precision",
                    models.CharField(
                        choices=[
                            ("day", "Day"),
                            ("month", "Month"),
                            ("quarter", "Quarter"),
                            ("year", "Year"),
                        ],
                        default="day",
                        max_length=7,
                    ),
                ),
                ("publisher", models.CharField(blank=True, max_length=200)),
                ("age_rating", models.CharField(blank=True, max_length=30)),
                ("players", models.CharField(blank=True, max_length=60)),
                ("cover", models.ImageField(blank=True, upload_to="covers")),
                (
                    "cover_url",
                    models.URLField(
                        blank=True,
                        max_length=1000,
                        validators=[
                            django.core.validators.URLValidator(
                                ["https"],
                                code="not_https",
                                message="Enter an address that starts with https://.",
                            )
                        ],
                        verbose_name="cover address",
                    ),
                ),
                (
                    "scene",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("aurora-1", "aurora-1"),
                            ("aurora-2", "aurora-2"),
                            ("aurora-3", "aurora-3"),
                            ("aurora-4", "aurora-4"),
                            ("aurora-5", "aurora-5"),
                            ("aurora-6", "aurora-6"),
                            ("citadel-1", "citadel-1"),
                            ("citadel-2", "citadel-2"),
                            ("citadel-3", "citadel-3"),
                            ("citadel-4", "citadel-4"),
                            ("citadel-5", "citadel-5"),
                            ("citadel-6", "citadel-6"),
                            ("deep-sea-1", "deep-sea-1"),
                            ("deep-sea-2", "deep-sea-2"),
                            ("deep-sea-3", "deep-sea-3"),
                            ("deep-sea-4", "deep-sea-4"),
                            ("deep-sea-5", "deep-sea-5"),
                            ("deep-sea-6", "deep-sea-6"),
                            ("dunes-1", "dunes-1"),
                            ("dunes-2", "dunes-2"),
                            ("dunes-3", "dunes-3"),
                            ("dunes-4", "dunes-4"),
                            ("dunes-5", "dunes-5"),
                            ("dunes-6", "dunes-6"),
                            ("forest-1", "forest-1"),
                            ("forest-2", "forest-2"),
                            ("forest-3", "forest-3"),
                            ("forest-4", "forest-4"),
                            ("forest-5", "forest-5"),
                            ("forest-6", "forest-6"),
                            ("island-1", "island-1"),
                            ("island-2", "island-2"),
                            ("island-3", "island-3"),
                            ("island-4", "island-4"),
                            ("island-5", "island-5"),
                            ("island-6", "island-6"),
                            ("isles-1", "isles-1"),
                            ("isles-2", "isles-2"),
                            ("isles-3", "isles-3"),
                            ("isles-4", "isles-4"),
                            ("isles-5", "isles-5"),
                            ("isles-6", "isles-6"),
                            ("lighthouse-1", "lighthouse-1"),
                            ("lighthouse-2", "lighthouse-2"),
                            ("lighthouse-3", "lighthouse-3"),
                            ("lighthouse-4", "lighthouse-4"),
                            ("lighthouse-5", "lighthouse-5"),
                            ("lighthouse-6", "lighthouse-6"),
                            ("planet-1", "planet-1"),
                            ("planet-2", "planet-2"),
                            ("planet-3", "planet-3"),
                            ("planet-4", "planet-4"),
                            ("planet-5", "planet-5"),
                            ("planet-6", "planet-6"),
                            ("road-1", "road-1"),
                            ("road-2", "road-2"),
                            ("road-3", "road-3"),
                            ("road-4", "road-4"),
                            ("road-5", "road-5"),
                            ("road-6", "road-6"),
                            ("skyline-1", "skyline-1"),
                            ("skyline-2", "skyline-2"),
                            ("skyline-3", "skyline-3"),
                            ("skyline-4", "skyline-4"),
                            ("skyline-5", "skyline-5"),
                            ("skyline-6", "skyline-6"),
                            ("stadium-1", "stadium-1"),
                            ("stadium-2", "stadium-2"),
                            ("stadium-3", "stadium-3"),
                            ("stadium-4", "stadium-4"),
                            ("stadium-5", "stadium-5"),
                            ("stadium-6", "stadium-6"),
                            ("towers-1", "towers-1"),
                            ("towers-2", "towers-2"),
                            ("towers-3", "towers-3"),
                            ("towers-4", "towers-4"),
                            ("towers-5", "towers-5"),
                            ("towers-6", "towers-6"),
                        ],
                        help_text="The stand-in for a missing cover. Left empty, it follows the genre.",
                        max_length=20,
                    ),
                ),
                (
                    "imported_score",
                    models.DecimalField(
                        blank=True,
                        decimal_places=2,
                        help_text="From 1 to 10. It weighs as much as five members' ratings.",
                        max_digits=4,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(10),
                        ],
                    ),
                ),
                (
                    "imported_popularity",
                    models.PositiveIntegerField(
                        default=0, validators=[django.core.validators.MaxValueValidator(2147483647)]
                    ),
                ),
                ("imported_from", models.CharField(blank=True, editable=False, max_length=100)),
                ("edited_fields", models.JSONField(default=list, editable=False)),
                (
                    "created_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, editable=False, verbose_name="added"
                    ),
                ),
                ("review_count", models.PositiveIntegerField(default=0, editable=False)),
                ("review_sum", models.PositiveIntegerField(default=0, editable=False)),
                ("lease_count", models.PositiveIntegerField(default=0, editable=False)),
                ("wish_count", models.PositiveIntegerField(default=0, editable=False)),
                ("slug", models.CharField(editable=False, max_length=100)),
                ("title_key", models.TextField(editable=False)),
                ("search_key", models.TextField(editable=False)),
                ("sort_key", catalog.models.fields.SortKeyField(editable=False)),
                ("release_key", models.DateField(default=datetime.date(1, 1, 1), editable=False)),
                ("genre_keys", models.TextField(default=",", editable=False)),
                ("rating_tenths", models.PositiveSmallIntegerField(default=0, editable=False)),
                ("popularity", models.BigIntegerField(default=0, editable=False)),
                ("monthly_price", models.PositiveSmallIntegerField(default=0, editable=False)),
                (
                    "shuffle_key",
                    models.GeneratedField(
                        db_persist=True,
                        expression=django.db.models.expressions.CombinedExpression(
                            django.db.models.expressions.CombinedExpression(
                                models.F("id"), "*", models.Value(37)
                            ),
                            "%%",
                            models.Value(101),
                        ),
                        output_field=models.SmallIntegerField(),
                    ),
                ),
                (
                    "developers",
                    models.ManyToManyField(
                        blank=True, related_name="games", to="catalog.developer"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="GameGenre",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "position",
                    models.PositiveSmallIntegerField(
                        default=0, help_text="The first sets the price."
                    ),
                ),
                (
                    "game",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="genre_links",
                        to="catalog.game",
                    ),
                ),
                (
                    "genre",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="game_links",
                        to="catalog.genre",
                    ),
                ),
            ],
            options={
                "verbose_name": "genre",
                "ordering": ["position", "id"],
            },
        ),
        migrations.AddField(
            model_name="game",
            name="genres",
            field=models.ManyToManyField(
                related_name="games", through="catalog.GameGenre", to="catalog.genre"
            ),
        ),
        migrations.CreateModel(
            name="GenreAlias",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "word",
                    models.CharField(
                        help_text="As an imported file writes it. A word may be listed under several genres.",
                        max_length=100,
                    ),
                ),
                (
                    "position",
                    models.PositiveSmallIntegerField(
                        default=0, help_text="Orders the genres of a word that gives several."
                    ),
                ),
                (
                    "genre",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="aliases",
                        to="catalog.genre",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "genre aliases",
                "ordering": ["word", "position", "id"],
            },
        ),
        migrations.CreateModel(
            name="ImportedRow",
            fields=[
                ("fingerprint", models.CharField(max_length=32, primary_key=True, serialize=False)),
                ("source", models.CharField(blank=True, max_length=100)),
                ("year", models.PositiveSmallIntegerField(null=True)),
                (
                    "game",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="imported_rows",
                        to="catalog.game",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="game",
            name="platforms",
            field=models.ManyToManyField(blank=True, related_name="games", to="catalog.platform"),
        ),
        migrations.CreateModel(
            name="Screenshot",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("position", models.PositiveSmallIntegerField(default=0)),
                ("image", models.ImageField(blank=True, upload_to="screenshots")),
                (
                    "url",
                    models.URLField(
                        blank=True,
                        max_length=1000,
                        validators=[
                            django.core.validators.URLValidator(
                                ["https"],
                                code="not_https",
                                message="Enter an address that starts with https://.",
                            )
                        ],
                        verbose_name="or an address",
                    ),
                ),
                ("scene", models.CharField(blank=True, editable=False, max_length=20)),
                (
                    "game",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="screenshots",
                        to="catalog.game",
                    ),
                ),
            ],
            options={
                "ordering": ["position", "id"],
            },
        ),
        migrations.AddField(
            model_name="game",
            name="tags",
            field=models.ManyToManyField(blank=True, related_name="games", to="catalog.tag"),
        ),
        migrations.CreateModel(
            name="Wish",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "game",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="wishes",
                        to="catalog.game",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="wishes",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "wishes",
            },
        ),
        migrations.AddConstraint(
            model_name="gamegenre",
            constraint=models.UniqueConstraint(fields=("game", "genre"), name="genre_once_a_game"),
        ),
        migrations.AddConstraint(
            model_name="genrealias",
            constraint=models.UniqueConstraint(
                fields=("word", "genre"), name="alias_once_per_genre"
            ),
        ),
        migrations.AddConstraint(
            model_name="screenshot",
            constraint=models.CheckConstraint(
                condition=models.Q(("image", ""), ("scene", ""), ("url", ""), _negated=True),
                name="shows_something",
            ),
        ),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(fields=["shuffle_key", "id"], name="game_by_shuffle"),
        ),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(fields=["-created_at", "-id"], name="game_by_date_added"),
        ),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(fields=["sort_key", "id"], name="game_by_name"),
        ),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(fields=["-release_key", "id"], name="game_by_release"),
        ),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(
                fields=["-popularity", "-rating_tenths", "id"], name="game_by_popularity"
            ),
        ),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(fields=["-rating_tenths", "id"], name="game_by_rating"),
        ),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(fields=["monthly_price", "id"], name="game_by_price"),
        ),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(fields=["title_key"], name="game_by_title_key"),
        ),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(
                condition=models.Q(("featured_position__isnull", False)),
                fields=["featured_position", "id"],
                name="game_featured",
            ),
        ),
        migrations.AddConstraint(
            model_name="game",
            constraint=models.CheckConstraint(
                condition=models.Q(("imported_score__range", (1, 10))),
                name="imported_score_1_to_10",
            ),
        ),
        migrations.AddConstraint(
            model_name="wish",
            constraint=models.UniqueConstraint(fields=("user", "game"), name="wish_once"),
        ),
    ]
