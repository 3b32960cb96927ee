from django.urls import path

from neocrush.hub import views

app_name = "neocrush"
urlpatterns = [
    path("neo-crush", views.home, name="home"),
    path("neo-crush/games", views.new_game, name="new_game"),
    path("neo-crush/games/<uuid:game_id>", views.game_page, name="game"),
    path("neo-crush/games/<uuid:game_id>/join", views.join, name="join"),
]
