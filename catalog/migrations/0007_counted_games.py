from typing import Any

from django.db import migrations, models

import catalog.models.fields

AS_ARRAY = "(string_to_array(btrim({}, ','), ',')::integer[])"
GIN_INDEXES = {
    "game_by_genres": f"catalog_game USING gin ({AS_ARRAY.format('genre_keys')})",
    "game_by_platforms": f"catalog_game USING gin ({AS_ARRAY.format('platform_keys')})",
    "game_by_tags": f"catalog_game USING gin ({AS_ARRAY.format('tag_keys')})",
    "counted_by_genres": "catalog_countedgame USING gin (genre_keys)",
    "counted_by_platforms": "catalog_countedgame USING gin (platform_keys)",
    "counted_by_tags": "catalog_countedgame USING gin (tag_keys)",
    "counted_by_developers": "catalog_countedgame USING gin (developer_keys)",
}


def tune_postgresql(apps: Any, editor: Any) -> None:
    if editor.connection.vendor == "postgresql":
        for name, definition in GIN_INDEXES.items():
            # Every query reads the whole list of pending entries, so it is kept short.
            editor.execute(
                f"CREATE INDEX IF NOT EXISTS {name} ON {definition} WITH (gin_pending_list_limit = 256)"
            )
        # Starting parallel workers takes longer than reading a page of games does.
        for table in ("catalog_game", "catalog_game_developers"):
            editor.execute(f"ALTER TABLE {table} SET (parallel_workers = 0)")
        editor.execute("ANALYZE catalog_game")


# `refresh_outdated_keys` fills the new table after the migrations.
class Migration(migrations.Migration):
    dependencies = [
        ("catalog", "0006_awaited_games"),
    ]

    operations = [
        migrations.CreateModel(
            name="CountedGame",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("game_id", models.BigIntegerField(db_index=True)),
                ("revision", models.BigIntegerField(db_index=True)),
                ("weight", models.SmallIntegerField()),
                ("rating_tenths", models.SmallIntegerField()),
                ("monthly_price", models.SmallIntegerField()),
                ("release_key", models.DateField(db_index=True)),
                ("is_adult", models.BooleanField()),
                ("is_unreleased", models.BooleanField()),
                ("is_fit_for_top", models.BooleanField()),
                ("badge", models.CharField(max_length=12)),
                ("release_precision", models.CharField(max_length=7)),
                ("genre_keys", catalog.models.fields.KeysField()),
                ("platform_keys", catalog.models.fields.KeysField()),
                ("tag_keys", catalog.models.fields.KeysField()),
                ("developer_keys", catalog.models.fields.KeysField()),
            ],
        ),
        migrations.AddField(
            model_name="catalogstate",
            name="revision",
            field=models.BigIntegerField(default=0),
        ),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(
                condition=models.Q(("badge", "new")), fields=["badge"], name="game_badged_new"
            ),
        ),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(
                condition=models.Q(("is_sample", True)), fields=["id"], name="game_samples"
            ),
        ),
        migrations.AddIndex(
            model_name="countedgame",
            index=models.Index(
                condition=models.Q(("badge", "new")), fields=["badge"], name="counted_new"
            ),
        ),
        migrations.RunPython(tune_postgresql, migrations.RunPython.noop),
    ]
