from django.urls import path

from neocrush.play import views

urlpatterns = [
    path("lobby", views.lobby_page, name="lobby"),
    path("games", views.new_game, name="new_game"),
    path("games/<uuid:game_id>", views.game_page, name="game"),
    path("games/<uuid:game_id>/join", views.join, name="join"),
    path("games/<uuid:game_id>/decline", views.decline, name="decline"),
    path("games/<uuid:game_id>/rematch", views.rematch, name="rematch"),
    path("games/<uuid:game_id>/result", views.result, name="result"),
    path("games/<uuid:game_id>/replay", views.replay, name="replay"),
]
