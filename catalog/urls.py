from django.urls import path

from catalog import views

urlpatterns = [
    path("", views.browse, name="browse"),
    path("games/<int:game_id>", views.game_page),
    path("games/<int:game_id>/", views.game_page),
    path("games/<int:game_id>/<str:slug>", views.game_page, name="game"),
    path("wishlist/<int:game_id>", views.wish, name="wish"),
]
