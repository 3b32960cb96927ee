from django.urls import path

from neocrush.chat import views

urlpatterns = [
    path("players/<int:user_id>/mute", views.mute, name="mute"),
    path("players/<int:user_id>/block", views.block, name="block"),
    path("players/<int:user_id>/unmute", views.unmute_and_unblock, name="unmute"),
]
