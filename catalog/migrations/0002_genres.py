from django.apps.registry import Apps
from django.db import migrations

# Name, price, the badge's hue, and the other words that imported files use for it.
GENRES = [
    ("Action", 59, 350, "Fighting|Fighter|Hack and Slash|Beat 'em up|Acción|Actionspiel"),
    ("Adventure", 44, 150, "Point-and-Click|Aventure|Abenteuer|Aventura|Aventuras"),
    ("Arcade", 29, 48, "Pinball"),
    ("Casual", 19, 95, "Party|Party / Minigame|Family|Occasionnel|Gelegenheitsspiele"),
    ("Indie", 24, 180, "Independent|Indépendant|Independiente"),
    ("Platformer", 39, 35, "Platform|Platforming|Platformers|Plateforme|Plates-formes|Jump 'n' Run|Plataformas"),
    ("Puzzle", 29, 290, "Puzzles|Logic|Réflexion|Rätsel|Denkspiel|Rompecabezas|Puzle"),
    ("Racing", 54, 315, "Driving|Race|Course|Rennspiel|Rennen|Carreras"),
    ("RPG", 69, 20, "Role-Playing|Role-playing (RPG)|Role-Playing Game|Roleplaying|JRPG|MMORPG|Jeu de rôle|Rollenspiel|Rol"),
    ("Shooter", 59, 265, "FPS|First-Person Shooter|Third-Person Shooter|Shoot 'em up|Tir|Ego-Shooter|Disparos"),
    ("Simulation", 49, 230, "Simulator|Simulación|Simulador"),
    ("Sports", 59, 120, "Sport|Deportes"),
    ("Strategy", 49, 205, "RTS|Real Time Strategy (RTS)|Turn-based strategy (TBS)|Tactics|MOBA|Stratégie|Estrategia"),
]  # fmt: skip
COMPOUNDS = {
    "Action Adventure": ["Action", "Adventure"],
    "Action RPG": ["Action", "RPG"],
    "ARPG": ["Action", "RPG"],
}


def add_genres(apps: Apps, schema_editor: object) -> None:
    genres, aliases = (apps.get_model("catalog", name).objects for name in ("Genre", "GenreAlias"))
    for name, price, hue, words in GENRES:
        genre = genres.create(name=name, slug=name.lower(), price=price, hue=hue)
        for word in words.split("|"):
            aliases.create(word=word, genre=genre)
    for word, names in COMPOUNDS.items():
        for position, name in enumerate(names):
            aliases.create(word=word, genre=genres.get(name=name), position=position)
    apps.get_model("catalog", "CatalogState").objects.create(pk=1)


class Migration(migrations.Migration):
    dependencies = [("catalog", "0001_initial")]
    operations = [migrations.RunPython(add_genres, migrations.RunPython.noop)]
