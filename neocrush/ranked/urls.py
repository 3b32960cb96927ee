from django.urls import path

from neocrush.ranked import views

urlpatterns = [
    path("queue", views.seek, name="seek"),
    path("queue/keep", views.keep_seeking, name="keep_seeking"),
    path("queue/leave", views.stop_seeking, name="stop_seeking"),
    path("leaderboards", views.leaderboards_page, name="leaderboards"),
    path("season", views.season_page, name="season"),
]
