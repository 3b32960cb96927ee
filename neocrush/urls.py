from django.urls import URLPattern, URLResolver, include, path

from neocrush.achievements import sharing, views
from neocrush.activities.views import broadcasts
from neocrush.clubs import views
from neocrush.events import views
from neocrush.home.views import analytics, landing, player
from neocrush.hub.views import club_actions, lobby
from neocrush.play import views
from neocrush.ranked import views
from neocrush.solo.views import courses, daily, levels
from neocrush.tournaments import views

app_name = "neocrush"
_UNLOCK, _SCORE = {"find": sharing.of_unlock}, {"find": sharing.of_score}
_club_pages = [
    path("members", views.club_page, {"part": "members"}, name="club_members"),
    path("guilds", views.club_page, {"part": "guilds"}, name="club_guilds"),
    path("guilds/<int:guild_id>", views.club_page, {"part": "guild"}, name="guild"),
    path("challenges", views.club_page, {"part": "challenges"}, name="club_challenges"),
    path("mentors", views.club_page, {"part": "mentors"}, name="club_mentors"),
    path("live", broadcasts.channel_page, name="club_live"),
    path("overlay/<slug:code>", broadcasts.overlay, name="club_overlay"),
    path("analytics", analytics.dashboard, name="club_analytics"),
    path("invitation/<slug:code>", views.door, name="club_door"),
    path("do/<slug:action>", club_actions.act, name="club_action"),
    path("write/<slug:name>", club_actions.fill_in, name="club_form"),
]
_pages: list[URLPattern | URLResolver] = [
    path("games", views.new_game, name="new_game"),
    path("games/<uuid:game_id>", views.game_page, name="game"),
    path("games/<uuid:game_id>/join", views.join, name="join"),
    path("games/<uuid:game_id>/result", views.result, name="result"),
    path("games/<uuid:game_id>/replay", views.replay, name="replay"),
    path("games/<uuid:game_id>/rematch", views.rematch, name="rematch"),
    path("games/<uuid:game_id>/decline", lobby.decline, name="decline"),
    path("lobby", lobby.lobby_page, name="lobby"),
    path("queue", lobby.seek, name="seek"),
    path("queue/keep", lobby.keep_seeking, name="keep_seeking"),
    path("queue/leave", lobby.stop_seeking, name="stop_seeking"),
    path("leaderboards", views.leaderboards_page, name="leaderboards"),
    path("season", views.season_page, name="season"),
    path("tournaments", views.listing, name="tournaments"),
    path("tournaments/new", views.create, name="new_tournament"),
    path("tournaments/<uuid:tournament_id>", views.tournament_page, name="tournament"),
    path("tournaments/<uuid:tournament_id>/act", views.act, name="tournament_action"),
    path("events", views.listing, name="events"),
    path("events/<int:event_id>", views.event_page, name="event"),
    path("clubs", views.listing, name="clubs"),
    path("clubs/new", club_actions.found, name="new_club"),
    path("clubs/analytics", analytics.dashboard, name="analytics"),
    path("clubs/<int:club_id>", views.club_page, {"part": "overview"}, name="club"),
    path("clubs/<int:club_id>/", include(_club_pages)),
    path("achievements", views.achievements_page, name="achievements"),
    path("achievements/<uuid:token>", views.shared, _UNLOCK, name="unlock"),
    path("achievements/<uuid:token>/picture.jpg", views.picture, _UNLOCK),
    path("scores/<token>", views.shared, _SCORE, name="score"),
    path("scores/<token>/picture.jpg", views.picture, _SCORE),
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
    path("players/<int:user_id>", player.player_page, name="player"),
    path("players/<int:user_id>/distance", player.set_distance, name="distance"),
    path("settings", player.settings, name="settings"),
]
urlpatterns = [path("neo-crush", landing.home, name="home"), path("neo-crush/", include(_pages))]
