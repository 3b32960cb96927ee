from django.urls import path

from deck import views

urlpatterns = [
    path("deck", views.my_deck, name="deck"),
    path("deck/quote/<int:game_id>", views.quote, name="quote"),
    path("deck/lease/<int:game_id>", views.lease, name="lease"),
    path("deck/orders/<uuid:order_id>/test-checkout", views.test_checkout, name="test_checkout"),
    path("deck/orders/<uuid:order_id>/return", views.order_return, name="order_return"),
]
