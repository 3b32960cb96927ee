from django.urls import include, path

from neocrush.hub.views import courses, daily, games, home, levels, players

app_name = "neocrush"
_pages = [
    path("games", games.new_game, name="new_game"),
    path("games/<uuid:game_id>", games.game_page, name="game"),
    path("games/<uuid:game_id>/join", games.join, name="join"),
    path("games/<uuid:game_id>/result", games.result, name="result"),
    path("games/<uuid:game_id>/replay", games.replay, name="replay"),
    path("daily", daily.daily_page, name="daily"),
    path("daily/<uuid:entry_id>", daily.shared_result, name="daily_result"),
    path("puzzles", courses.course, {"mode": "puzzle"}, name="puzzle"),
    path("bosses", courses.course, {"mode": "boss"}, name="boss"),
    path("learn", courses.course, {"mode": "lesson"}, name="lesson"),
    path("guide", courses.guide, name="guide"),
    path("levels", levels.browse, name="levels"),
    path("levels/new", levels.edit, name="new_level"),
    path("levels/<int:level_id>", levels.level_page, name="level"),
    path("levels/<int:level_id>/edit", levels.edit, name="edit_level"),
    path("levels/<int:level_id>/<slug:action>", levels.act, name="level_action"),
    path("players/<int:user_id>", players.player_page, name="player"),
    path("settings", players.settings, name="settings"),
]
urlpatterns = [path("neo-crush", home.home, name="home"), path("neo-crush/", include(_pages))]
