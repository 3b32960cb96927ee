from django.urls import URLPattern, URLResolver, include, path

from neocrush.home import views
from neocrush.home.analytics.views import dashboard
from neocrush.home.daily_table import club_daily

app_name = "neocrush"

urlpatterns: list[URLPattern | URLResolver] = [
    path("neo-crush", views.landing_page, name="home"),
    path("neo-crush/players/<int:user_id>", views.player_page, name="player"),
    path("neo-crush/clubs/analytics", dashboard, name="analytics"),
    path("neo-crush/clubs/<int:club_id>", views.club_overview, name="club"),
    path("neo-crush/clubs/<int:club_id>/daily", club_daily, name="club_daily"),
    path("neo-crush/clubs/<int:club_id>/analytics", dashboard, name="club_analytics"),
    path("neo-crush/clubs/<int:club_id>/", include("neocrush.activities.urls")),
    path("neo-crush/", include("neocrush.play.urls")),
    path("neo-crush/", include("neocrush.tournaments.urls")),
    path("", include("neocrush.tournaments.arena.urls")),
    path("neo-crush/", include("neocrush.ranked.urls")),
    path("neo-crush/", include("neocrush.solo.urls")),
    path("neo-crush/", include("neocrush.events.urls")),
    path("neo-crush/", include("neocrush.achievements.urls")),
    path("neo-crush/", include("neocrush.dares.urls")),
    path("neo-crush/", include("neocrush.outreach.urls")),
    path("neo-crush/", include("neocrush.clubs.urls")),
    path("neo-crush/", include("neocrush.chat.urls")),
]
