from django.urls import URLPattern, URLResolver, include, path

from neocrush.home.analytics import views
from neocrush.home.views import club, landing, player

app_name = "neocrush"

urlpatterns: list[URLPattern | URLResolver] = [
    path("neo-crush", landing.landing_page, name="home"),
    path("neo-crush/players/<int:user_id>", player.player_page, name="player"),
    path("neo-crush/clubs/analytics", views.dashboard, name="analytics"),
    path("neo-crush/clubs/<int:club_id>", club.overview_page, name="club"),
    path("neo-crush/clubs/<int:club_id>/analytics", views.dashboard, name="club_analytics"),
    path("neo-crush/clubs/<int:club_id>/", include("neocrush.activities.urls")),
    path("neo-crush/", include("neocrush.play.urls")),
    path("neo-crush/", include("neocrush.tournaments.urls")),
    path("neo-crush/", include("neocrush.ranked.urls")),
    path("neo-crush/", include("neocrush.solo.urls")),
    path("neo-crush/", include("neocrush.events.urls")),
    path("neo-crush/", include("neocrush.achievements.urls")),
    path("neo-crush/", include("neocrush.clubs.urls")),
    path("neo-crush/", include("neocrush.chat.urls")),
]
