from django.urls import path

from neocrush.dares import views

urlpatterns = [
    path("games/<uuid:game_id>/dare", views.offer, name="offer_dare"),
    path("beat/<uuid:dare_id>", views.dare_page, name="dare"),
    path("beat/<uuid:dare_id>/post/<int:club_id>", views.post_to_club, name="post_dare"),
]
