from django.urls import path

from neocrush.clubs.views import club_button
from neocrush.dares import services, views

urlpatterns = [
    path("games/<uuid:game_id>/dare", views.offer, name="offer_dare"),
    path("beat/<uuid:dare_id>", views.dare_page, name="dare"),
    path(
        "clubs/<int:club_id>/dares/<uuid:dare_id>/post",
        club_button(services.post_to_club),
        name="post_dare",
    ),
]
