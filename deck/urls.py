from django.urls import path

from deck.views import buying, my_deck, orders, paying, stock

urlpatterns = [
    path("cart", buying.cart, name="cart"),
    path("cart/pay", buying.pay_for_cart, name="pay_for_cart"),
    path("cart/code", buying.set_code, name="set_code"),
    path("cart/<int:game_id>", buying.change_cart, name="change_cart"),
    path("deck", my_deck.my_deck, name="deck"),
    path("deck/quote/<int:game_id>", buying.quote, name="quote"),
    path("deck/lease/<int:game_id>", buying.lease, name="lease"),
    path("deck/games/<int:game_id>", my_deck.leased_game, name="leased_game"),
    path("deck/games/<int:game_id>/seats/<int:number>", my_deck.invite, name="invite_to_seat"),
    path("deck/seats/<int:seat_id>/free", my_deck.free_seat, name="free_seat"),
    path("deck/queue/<int:game_id>", stock.queue, name="queue"),
    path("deck/downloads/<uuid:download_id>", stock.download, name="download"),
    path("seat/<slug:token>", my_deck.seat_invitation, name="seat_invitation"),
    path("deck/cards", orders.portal, name="portal"),
    path("deck/orders", orders.orders, name="orders"),
    path("deck/orders/<uuid:order_id>", orders.order, name="order"),
    path("deck/orders/<uuid:order_id>/receipts/<int:payment_id>", orders.receipt, name="receipt"),
    path("deck/orders/<uuid:order_id>/stop-renewing", orders.stop_renewing, name="stop_renewing"),
    path("deck/orders/<uuid:order_id>/resume", orders.resume_renewing, name="resume_renewing"),
    path("deck/orders/<uuid:order_id>/test-checkout", paying.test_checkout, name="test_checkout"),
    path("deck/orders/<uuid:order_id>/return", paying.order_return, name="order_return"),
    path("deck/orders/<uuid:order_id>/cancelled", paying.order_cancelled, name="order_cancelled"),
    path("stripe/webhook", paying.stripe_webhook),
]
