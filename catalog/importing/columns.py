"""Recognising columns by their usual names, and checking them by their values."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

from catalog.importing import kinds, own_files, scores, values
from catalog.importing.report import ImportReport, Refused
from catalog.importing.tables import Table
from catalog.text import search_key

SAMPLED_ROWS = 10

# English, French, German and Spanish names, the likelier first. Where a file has several of one
# field, a later column fills the gaps of an earlier one.
NAMES = {
    "title": "title, game title, game name, name, game, games, titre, nom, jeu, nom du jeu, titel, "
    "spiel, spieltitel, spielname, name des spiels, titre du jeu, titulo, nombre, juego, "
    "nombre del juego, titulo del juego, video game",
    "other_names": "other names, alternative names, alternate titles, also known as, aliases, "
    "name original, original title, titre original, originaltitel, titulo original",
    "id": "steam appid, appid, game id, igdb id, rawg id, id",
    "released": "release date, released, first release date, original release date, date released, "
    "release, launch date, date, date de sortie, sortie, erscheinungsdatum, veroffentlichung, "
    "veroffentlichungsdatum, datum, fecha de lanzamiento, lanzamiento, fecha, release year, "
    "year of release, year, annee, annee de sortie, erscheinungsjahr, jahr, ano, rel date, "
    "pub date, release dt, yr, date de parution, vo datum, erschienen",
    "genres": "genres, genre, game genre, category, genero, generos, categorie, kategorie",
    "tags": "tags, tag, keywords, themes, mots cles, schlagworter, etiquetas",
    "platforms": "platforms, platform, console, consoles, system, systems, plateforme, "
    "plateformes, plattform, plattformen, konsole, plataforma, plataformas, consola, plat",
    "developers": "developers, developer, studio, team, developpeur, developpeurs, entwickler, "
    "desarrollador, desarrolladora, desarrolladores, estudio, studios, dev, devs, "
    "developed by, entw",
    "publisher": "publisher, publishers, editeur, herausgeber, verlag, editor, distribuidora, pub, "
    "published by",
    "description": "description, description raw, about the game, summary, detailed description, "
    "about, overview, synopsis, short description, resume, beschreibung, descripcion, "
    "desc, descr, beschr",
    "tagline": "tagline, slogan, accroche, eslogan, lema",
    "critic_score": "metascore, metacritic, metacritic score, critic score, critics score, "
    "critic rating, aggregated rating, note presse, kritikerwertung, nota de la critica",
    "user_score": "user score, user rating, user review, score, rating, total rating, "
    "average rating, stars, note, note des joueurs, wertung, bewertung, nutzerwertung, "
    "puntuacion, valoracion, nota, calificacion, star rating",
    "popularity": "popularity, owners, estimated owners, plays, recommendations, ratings count, "
    "user count, times listed, popularite, beliebtheit, popularidad",
    "age_rating": "age rating, esrb, esrb rating, pegi, usk, classification, altersfreigabe, "
    "clasificacion",
    "players": "number of players, players, joueurs, spieler, jugadores",
    "adult": "adult, is adult, nsfw, content descriptors",
    "unreleased": "unreleased, coming soon, tba, upcoming, a venir, demnachst, proximamente",
    "kind": "type, game type, app type, product type, typ, tipo",
    # Not "price", which in other sites' lists is what it costs to buy the game.
    "own_price": "monthly price, monthly price cents, monthly price in cents, price per month, "
    "price a month, rental price, lease price, monthly rent, prix mensuel, monatspreis, "
    "preis pro monat, precio mensual",
    "cover_url": "cover, cover url, box art, header image, background image, image, image url, "
    "thumbnail, jaquette, bild, portada, imagen, caratula",
    "screenshots": "screenshots, short screenshots, captures, capturas",
}
# Several columns of these, such as "Genre 1" and "Genre 2", make one list.
ADDING_UP = ("genres", "tags", "platforms", "developers")
_KNOWN = {
    search_key(name): (field, rank)
    for field, names in NAMES.items()
    for rank, name in enumerate(names.split(","))
}
# Words that may stand before or after a name, and leave its meaning as it is.
_OF_ANY = "game|main|primary|spiel|haupt|dujeu|deljuego|principale?s?|principaux"
_OF_LISTS = "list|liste|lista|listede|listedes|listade|names?|nomdu|nomdela|nombredel?|secondary"
_OF_SCORES = "average|avg|mean|overall|community|users?|player|my|personal|moyenne?|moy|media"
_OF_SCORES += "|promedio|durchschnitts?|durchschnittliche|gesamt|nutzer|desjoueurs|deusuarios"
_QUALIFIERS = dict.fromkeys((*ADDING_UP, "publisher"), _OF_LISTS) | {
    "title": "full|official|english|complet|completo",
    "released": "original|originale|orig|first|initial|initiale|official|earliest|worldwide|us|eu"
    "|na|erst|erstes|ursprungliches|premiere|inicial|primera",
    "description": "full|long|short|text|kurz|courte|longue|corta|larga",
    "critic_score": "average|avg|mean|overall|moyenne|media",
    "user_score": _OF_SCORES,
    "cover_url": "vertical|front|image|art|url|link",
    "screenshots": "urls?|list",
}
_QUALIFIED = {
    field: re.compile(
        "(?:{0}){{0,3}}?({1})(?:{0}){{0,3}}".format(
            f"{_OF_ANY}|{qualifiers}", "|".join(key for key in _KNOWN if _KNOWN[key][0] == field)
        )
    )
    for field, qualifiers in _QUALIFIERS.items()
}
_UNIT = re.compile(r"[(（].*?[)）]|\[.*?\]|(/|out of|sur|von|sobre) ?\d+\s*$", re.IGNORECASE)
_AGE_RATING = re.compile(
    r"(ec|e|e10\+?|k-a|t|m|ao|rp)( - .*)?|teen|not rated|\d+\+"
    r"|(everyone|mature|adults only|pegi|usk).*",
    re.IGNORECASE,
)
_LIST_OF_NUMBERS = re.compile(r"\s*\[[\d,\s]+\]\s*")
_PATH = re.compile(r"[.~]*/(?!/)|[A-Za-z]:\\")
_OF_RAWG = {"tba", "rating_top", "background_image"}
_PEGI_AGES = {"3", "7", "12", "16", "18"}
# A title alone is also what a list of people or products has.
_TITLES_OF_ANYTHING = {"name", "nom", "nombre"}
_FIELDS_OF_GAMES = {"genres", "platforms", "developers", "publisher", "critic_score"}
_COLUMN_OF_GAMES = re.compile("release|playtime|played|mainstory|completionist|coop|achievement")


@dataclass(frozen=True)
class Column:
    name: str
    index: int
    cells: list[str]


@lru_cache(1024)
def _usual_meaning(name: str) -> tuple[str, float] | None:
    """A field, and the column's rank among those of that field."""
    key = search_key(_UNIT.sub("", name[:100]))
    numbered = _KNOWN.get(key.rstrip("0123456789"))
    if known := numbered if numbered and numbered[0] in ADDING_UP else _KNOWN.get(key):
        return known
    for field, pattern in _QUALIFIED.items():
        if found := pattern.fullmatch(key):
            # "Main Genre" sets the price, so it comes before "Genres".
            is_first = field in ADDING_UP and re.search("main|primary|haupt|princip", key)
            return field, -0.5 if is_first else _KNOWN[found[1]][1] + 0.5
    return None


def _meaning(name: str, chosen: Mapping[str, str]) -> tuple[str, float] | None:
    for field, wanted in chosen.items():
        if search_key(name) in map(search_key, wanted.splitlines()):
            return field, -1
    known = _usual_meaning(name)
    return known if known and known[0] not in chosen else None


def _own_meaning(name: str, chosen: Mapping[str, str]) -> tuple[str, float] | None:
    fields = [field for field, column in own_files.COLUMNS.items() if column == name]
    return (fields[0], 0) if fields and fields[0] not in chosen else _meaning(name, chosen)


def rate_header(cells: list[str], chosen: Mapping[str, str]) -> int:
    fields = [meaning[0] for cell in cells if (meaning := _meaning(cell, chosen))]
    return len(fields) if "title" in fields else 0


def recognise(
    table: Table, chosen: Mapping[str, str], report: ImportReport
) -> dict[str, list[Column]]:
    """Return each field's columns. `chosen` maps fields to the columns that the curator named."""
    _check_choices(table.header, chosen)
    meaning_of = _own_meaning if own_files.is_own(table.header) else _meaning
    meanings = [(meaning_of(name, chosen), index) for index, name in enumerate(table.header)]
    found = defaultdict(list)
    for (field, _), index in sorted((meaning, index) for meaning, index in meanings if meaning):
        cells = [row.cells[index] if index < len(row.cells) else "" for row in table.rows]
        column = Column(table.header[index].strip(), index, cells)
        if checked := field if field in chosen else _judge(field, column, report):
            found[checked].append(column)
    del found["title"][1:]
    _describe(table, found, report)
    _check_has_titles(table, found, report)
    _check_is_game_list(table, found, chosen)
    return dict(found)


def check_fields(chosen: Mapping[str, str]) -> None:
    for field in chosen.keys() - NAMES:
        raise Refused(f"There is no field {field!r}. Use one of: {', '.join(NAMES)}.")


def _check_choices(header: list[str], chosen: Mapping[str, str]) -> None:
    names = [name for each in chosen.values() for name in each.splitlines()]
    named = list(map(search_key, names))
    for name in names:
        if named.count(search_key(name)) > 1:
            raise Refused(f"The column {name!r} is chosen for two fields. It can fill only one.")
        if name and search_key(name) not in map(search_key, header):
            raise Refused(f"There is no column {name!r}. The file has: {', '.join(header)}.")


def _judge(field: str, column: Column, report: ImportReport) -> str:
    """Return the field that the column's values bear out, if any."""
    if _holds_kinds(field, column, report.header):
        return "kind"
    if field == "kind" or _is_another_thing(field, column, report.header):
        return ""
    if field in (*ADDING_UP, "publisher") and _holds_ids(column):
        report.warnings.append(
            f"{column.name!r} holds another site's ids, not names, so is unused."
        )
        return ""
    if field not in ("id", "critic_score", "user_score"):
        return field
    filled = [text for cell in column.cells if (text := values.figure(cell))]
    if field == "id":
        if _is_row_counter(filled) and search_key(column.name) == "id":
            report.notes.append(f"{column.name!r} only counts the rows, so it is no id.")
            return ""
        return field
    ages = sum(bool(_AGE_RATING.fullmatch(text)) for text in filled)
    if 2 * ages > len(filled) or {"3", "7"} < {"3", "7", *filled} <= _PEGI_AGES:
        return "age_rating"
    return field if 2 * sum(map(scores.is_score, filled)) >= len(filled) else ""


def _holds_kinds(field: str, column: Column, header: list[str]) -> bool:
    """A type or a category may as well be a genre. IGDB gives it as a number."""
    if field != "kind" and search_key(column.name) != "category":
        return False
    is_numbered = "first_release_date" in header and any(map(str.isdigit, column.cells))
    return is_numbered or kinds.are_kinds(column.cells)


def _is_another_thing(field: str, column: Column, header: list[str]) -> bool:
    if field == "cover_url":
        # A launcher's pictures are files on its owner's disk.
        filled = [cell for cell in column.cells if cell.strip()]
        return bool(filled) and all(map(_PATH.match, filled))
    if search_key(column.name) == "contentdescriptors":
        return not any("ids" in cell for cell in column.cells)
    # RAWG's score says how well a game matched the search.
    return column.name == "score" and "rating" in header and not _OF_RAWG.isdisjoint(header)


def _holds_ids(column: Column) -> bool:
    filled = [cell for cell in column.cells[:1000] if cell.strip(" []")]
    return bool(filled) and all(_LIST_OF_NUMBERS.fullmatch(cell) for cell in filled)


def _is_row_counter(cells: list[str]) -> bool:
    """Numbers from 0 or 1 without many gaps, as a counter leaves when rows are sorted or cut."""
    if not cells or not all(re.fullmatch(r"[0-9]{1,9}(\.0)?", cell) for cell in cells):
        return False
    numbers = {int(cell.removesuffix(".0")) for cell in cells}
    return len(numbers) == len(cells) and min(numbers) <= 1 and max(numbers) <= 1.1 * len(cells) + 1


def _check_has_titles(table: Table, found: dict[str, list[Column]], report: ImportReport) -> None:
    if not found["title"]:
        cells = ", ".join(repr(cell[:30]) for cell in table.header[:12])
        raise Refused(
            f"No column holds titles; {report.unit.lower()} {table.header_line} has {cells}.",
            flags="If this is a list of games, add --map title=COLUMN, or --no-header.",
        )


def _check_is_game_list(
    table: Table, found: dict[str, list[Column]], chosen: Mapping[str, str]
) -> None:
    if not table.rows:
        raise Refused("The file has a header, but no rows that can be read.")
    title = found["title"][0].name
    has_other_columns = sum(bool(name.strip()) for name in table.header) > 1
    says_games = found.keys() & _FIELDS_OF_GAMES or len(found.keys() - {"title", "id"}) > 1
    says_games = says_games or any(_COLUMN_OF_GAMES.search(search_key(n)) for n in table.header)
    is_vague = search_key(title) in _TITLES_OF_ANYTHING and "title" not in chosen
    if is_vague and has_other_columns and not says_games:
        raise Refused(
            f"This does not look like a list of games; its columns are {', '.join(table.header)}.",
            flags=f"If it is one, add --map title={title}.",
        )


def _describe(table: Table, found: dict[str, list[Column]], report: ImportReport) -> None:
    report.columns = {field: [column.name for column in each] for field, each in found.items()}
    for row in reversed(table.rows[:SAMPLED_ROWS]):
        cells = zip(table.header, map(values.line, row.cells), strict=False)
        report.samples |= {name: cell[:80] for name, cell in cells if cell}
