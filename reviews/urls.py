from django.urls import path

from reviews import views

urlpatterns = [
    path("games/<int:game_id>/<str:slug>/reviews", views.review_list, name="reviews"),
    path("reviews/write/<int:game_id>", views.write, name="write_review"),
    path("reviews/<int:review_id>/delete", views.delete, name="delete_review"),
    path("reviews/<int:review_id>/vote", views.vote, name="vote_for_review"),
    path("reviews/<int:review_id>/report", views.report, name="report_review"),
]
