from django.urls import path

from neocrush.achievements import sharing, views

_UNLOCK, _SCORE = {"find": sharing.of_unlock}, {"find": sharing.of_score}

urlpatterns = [
    path("achievements", views.achievements_page, name="achievements"),
    path("achievements/<uuid:token>", views.shared_page, _UNLOCK, name="unlock"),
    path("achievements/<uuid:token>/picture.jpg", views.picture, _UNLOCK),
    path("scores/<token>", views.shared_page, _SCORE, name="score"),
    path("scores/<token>/picture.jpg", views.picture, _SCORE),
]
