import uuid

import django.db.models.deletion
import django.utils.timezone
from django.apps.registry import Apps
from django.conf import settings
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

import catalog.models.fields
import catalog.pictures


def give_each_game_a_uid(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    is_postgresql = editor.connection.vendor == "postgresql"
    random = "gen_random_uuid()" if is_postgresql else "lower(hex(randomblob(16)))"
    editor.execute(f"UPDATE catalog_game SET uid = {random}")


def index_search_terms(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    # Every search reads the whole list of pending entries, so it is kept short.
    if editor.connection.vendor == "postgresql":
        editor.execute(
            "CREATE INDEX IF NOT EXISTS game_by_terms ON catalog_game "
            "USING gin (array_to_tsvector(string_to_array(ltrim(search_terms), ' '))) "
            "WITH (gin_pending_list_limit = 256)"
        )


def resize_earlier_uploads(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    storage = catalog.pictures.picture_storage()
    for model, field in [("Game", "cover"), ("Screenshot", "image")]:
        rows = apps.get_model("catalog", model).objects.exclude(**{field: ""})
        for name in filter(storage.exists, rows.values_list(field, flat=True)):
            storage.add_smaller_copies(name)


class Migration(migrations.Migration):
    dependencies = [
        ("catalog", "0002_genres"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="SearchWord",
            fields=[
                ("word", catalog.models.fields.SortKeyField(primary_key=True, serialize=False)),
                ("ending", catalog.models.fields.SortKeyField()),
            ],
            options={"indexes": [models.Index(fields=["ending"], name="word_by_ending")]},
        ),
        migrations.AddField(
            model_name="catalogstate",
            name="keys_version",
            field=models.PositiveSmallIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="game",
            name="credits",
            field=models.TextField(default="", editable=False),
        ),
        migrations.AddField(
            model_name="game",
            name="fame",
            field=models.PositiveSmallIntegerField(default=0, editable=False),
        ),
        migrations.AddField(
            model_name="game",
            name="likeness_key",
            field=catalog.models.fields.SortKeyField(default="", editable=False),
        ),
        migrations.AddField(
            model_name="game",
            name="other_names",
            field=models.TextField(
                blank=True,
                help_text="One a line. Search finds the game by these too.",
                max_length=2000,
            ),
        ),
        migrations.AddField(
            model_name="game",
            name="platform_keys",
            field=models.TextField(default=",", editable=False),
        ),
        migrations.AddField(
            model_name="game",
            name="search_terms",
            field=models.TextField(default="", editable=False),
        ),
        migrations.AddField(
            model_name="game",
            name="tag_keys",
            field=models.TextField(default=",", editable=False),
        ),
        migrations.AddField(
            model_name="game",
            name="uid",
            field=models.UUIDField(default=uuid.uuid4, editable=False),
        ),
        migrations.RunPython(give_each_game_a_uid, migrations.RunPython.noop),
        migrations.AlterField(
            model_name="game",
            name="uid",
            field=models.UUIDField(default=uuid.uuid4, editable=False, unique=True),
        ),
        migrations.AlterField(
            model_name="game",
            name="cover",
            field=models.ImageField(
                blank=True, storage=catalog.pictures.picture_storage, upload_to="covers"
            ),
        ),
        migrations.AlterField(
            model_name="screenshot",
            name="image",
            field=models.ImageField(
                blank=True, storage=catalog.pictures.picture_storage, upload_to="screenshots"
            ),
        ),
        migrations.CreateModel(
            name="FormerGame",
            fields=[
                ("id", models.BigIntegerField(primary_key=True, serialize=False)),
                ("uid", models.UUIDField(unique=True)),
                (
                    "game",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="former_games",
                        to="catalog.game",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ImportJob",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("file_name", models.CharField(max_length=255)),
                ("data", models.BinaryField()),
                (
                    "created_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, verbose_name="uploaded"
                    ),
                ),
                ("options", models.JSONField(default=dict)),
                (
                    "stage",
                    models.CharField(
                        choices=[
                            ("queued", "Waiting"),
                            ("running", "Running"),
                            ("previewed", "Ready to import"),
                            ("done", "Imported"),
                            ("stopped", "Stopped"),
                        ],
                        default="queued",
                        max_length=10,
                    ),
                ),
                ("heard_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("games_done", models.PositiveIntegerField(default=0)),
                ("games_in_all", models.PositiveIntegerField(default=0)),
                ("report", models.JSONField(default=dict)),
                ("obstacle", models.TextField(blank=True)),
                (
                    "uploaded_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name": "import",
                "ordering": ["-created_at"],
            },
        ),
        migrations.CreateModel(
            name="PossibleDuplicate",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "is_dismissed",
                    models.BooleanField(default=False, verbose_name="different games"),
                ),
                (
                    "game",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="catalog.game",
                    ),
                ),
                (
                    "other",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="catalog.game",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("game", "other"), name="pair_once"),
                    models.CheckConstraint(
                        condition=models.Q(("game__lt", models.F("other"))), name="pair_in_order"
                    ),
                ],
            },
        ),
        migrations.AddField(
            model_name="developer",
            name="merged_into",
            field=models.ForeignKey(
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="other_spellings",
                to="catalog.developer",
            ),
        ),
        migrations.AddField(
            model_name="platform",
            name="merged_into",
            field=models.ForeignKey(
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="other_spellings",
                to="catalog.platform",
            ),
        ),
        migrations.AddField(
            model_name="tag",
            name="merged_into",
            field=models.ForeignKey(
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="other_spellings",
                to="catalog.tag",
            ),
        ),
        migrations.AddField(
            model_name="game",
            name="access_instructions",
            field=models.TextField(
                blank=True, help_text="With neither, the site's default access applies."
            ),
        ),
        migrations.AddField(
            model_name="game",
            name="access_url",
            field=models.CharField(
                blank=True,
                help_text="Shown only to those who hold a seat in a running lease.",
                max_length=1000,
                validators=[
                    django.core.validators.RegexValidator(
                        "^(?!javascript|vbscript|data|file)[a-z][a-z0-9+.-]*://\\S+\\Z",
                        message="Enter an address such as https://example.org/play or steam://run/10.",
                    )
                ],
                verbose_name="access link",
            ),
        ),
        migrations.RunPython(index_search_terms, migrations.RunPython.noop),
        migrations.RunPython(resize_earlier_uploads, migrations.RunPython.noop),
    ]
