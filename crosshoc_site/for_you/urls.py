from django.urls import path

from crosshoc_site.for_you import views

urlpatterns = [
    path("for-you", views.for_you, name="for_you"),
    path("for-you/<int:game_id>", views.set_interest, name="set_interest"),
]
