"""Every address of the site, and who gets through. The rows are `tests/world.py`'s.

The member owns the rows and organises the club. The guest and the stranger have nothing to do
with them. A club's own buttons and forms are tried by role too, in `clubs/test_rights.py`.
"""

ROLES = ["visitor", "guest", "member", "stranger", "curator", "staff"]
ANYONE = set(ROLES)
PLAYERS = ANYONE - {"visitor"}
MEMBERS = PLAYERS - {"guest"}
OWN, STAFF, NOBODY = {"member"}, {"staff"}, set()
CURATORS, OVERSEEN = STAFF | {"curator"}, OWN | STAFF

ORDER = "/deck/orders/{w.lease.line.order_id}"
UNPAID = "/deck/orders/{w.unpaid.pk}"
RENEWING = "/deck/orders/{w.renewing.pk}"
GAME = "/games/{w.game.pk}"
NEO, CLUB = "/neo-crush", "/neo-crush/clubs/{w.club.pk}"
SOLO, ROOM = NEO + "/games/{w.solo.id}", NEO + "/games/{w.room.id}"
BATTLE, SECRET = NEO + "/games/{w.battle.id}", NEO + "/games/{w.secret.id}"
CHALLENGE, DUEL = NEO + "/games/{w.challenge.id}", NEO + "/games/{w.duel.id}"
CUP, DRAFT = NEO + "/tournaments/{w.cup_id}", NEO + "/levels/{w.draft_id}"
ARENA, DARE = NEO + "/tournaments/{w.arena.pk}", NEO + "/beat/{w.dare.pk}"
VISITING = ARENA + "/players/{w.visitor_id}"
LEVEL, FRIEND = NEO + "/levels/{w.friends_level_id}", NEO + "/players/{w.friend.pk}"
FELLOW = CLUB + "/members/{w.friends_membership.pk}"
REVIEW = "/reviews/{w.friends_review.pk}"
NOTES = BATTLE + "/seats/{w.friends_seat.pk}/notes"


def each(method, start, ends, who):
    return {f"{method} {start}{end}".rstrip("_"): who for end in ends.split()}


STORE = {
    **each("GET", "/", "_ search/suggestions?q=qu cart support terms feedback healthz", ANYONE),
    **each("GET", "/", "filters robots.txt sitemap.xml sitemap-pages.xml", ANYONE),
    **each("GET", "/", "for-you deck deck/orders dashboard notifications messages", MEMBERS),
    **each("GET", GAME, "_ / /{w.game.slug} /{w.game.slug}/reviews", ANYONE),
    "GET {w.member.avatar.url}": ANYONE,
    **each("GET", "/", "manifest.webmanifest icon-192.png service-worker.js", ANYONE),
    "POST /notifications/push endpoint=": MEMBERS,
    "GET /metrics": NOBODY,
    "POST /display": ANYONE,
    "POST /wishlist/{w.game.pk}": MEMBERS,
    "POST /for-you/{w.game.pk}": MEMBERS,
    **each("GET", "/lists", "_ /news /games/{w.game.pk}", MEMBERS),
    "GET /?collection={w.private_list.code}": OWN,
    "GET /?collection={w.shared_list.code}": ANYONE,
    "GET /lists/{w.private_list.pk}": OWN,
    **each("POST", "/lists/{w.private_list.pk}", "/sharing /delete", OWN),
    "POST /lists/games/{w.game.pk}/listed list={w.private_list.pk}&listed=1": OWN,
    "POST /lists/follow address=/?genre=rpg": MEMBERS,
    "POST /lists/unfollow address=/?genre=rpg": MEMBERS,
    "GET {w.unsubscribe_url}": ANYONE,
    "POST /cart/{w.other_game.pk} months=1&copies=1": ANYONE,
    "POST /cart/code code=": ANYONE,
    "POST /cart/pay": MEMBERS,
    "GET /deck/quote/{w.game.pk}?months=1&copies=1": ANYONE,
    "POST /deck/lease/{w.other_game.pk} months=1&copies=1": MEMBERS,
    "GET /deck/games/{w.game.pk}": OWN,
    "POST /deck/games/{w.game.pk}/seats/3": OWN,
    "POST /deck/seats/{w.seat.pk}/free": OWN,
    "POST /deck/queue/{w.sold_out.pk}": MEMBERS,
    "GET /deck/downloads/{w.download.pk}": OWN,
    "GET /seat/{w.seat.token}": ANYONE,
    "POST /seat/{w.seat.token}": MEMBERS - OWN,
    "POST /deck/cards": MEMBERS,
    **each("GET", ORDER, "_ /receipts/{w.lease.payment_id} /return /cancelled /write", OWN),
    **each("POST", RENEWING, "/stop-renewing /resume", OWN),
    f"GET {UNPAID}/test-checkout": OWN,
    f"POST {ORDER}/write message=Help": OWN,
    "POST /feedback topic=idea&message=Kites": ANYONE,
    "GET /messages/{w.thread.pk}": OWN,
    "POST /messages/{w.thread.pk} message=Thanks": OWN,
    "POST /stripe/webhook": NOBODY,
    "POST /reviews/write/{w.game.pk} rating=5": MEMBERS,
    "GET /reviews/{w.review.pk}/delete": OWN,
    "POST /reviews/{w.review.pk}/delete": OWN,
    f"POST {REVIEW}/vote helpful=1": MEMBERS,
    f"GET {REVIEW}/report": MEMBERS,
}
ACCOUNTS = {
    **each("GET", "/accounts/", "login/ logout/ signup/ inactive/ confirm-email/", ANYONE),
    **each("GET", "/accounts/password/reset/", "_ done/ key/done/ key/1-old/", ANYONE),
    "GET /accounts/confirm-email/old/": MEMBERS,
    **each("GET", "/accounts/", "profile/ email/ verify/ export/ delete/ reauthenticate/", MEMBERS),
    **each("GET", "/accounts/", "password/change/ password/set/", MEMBERS),
    **each("GET", "/accounts/reauthenticate/", "code/ code/confirm/", MEMBERS),
    "POST /accounts/tokens/revoke/": MEMBERS,
    **each("GET", "/accounts/2fa/", "_ reauthenticate/ totp/activate/", MEMBERS),
    **each(
        "GET", "/accounts/2fa/", "recovery-codes/ recovery-codes/download/ totp/deactivate/", OWN
    ),
    "GET /accounts/2fa/recovery-codes/generate/": MEMBERS,
    # Only in the middle of signing in. A member is sent on.
    **each("GET", "/accounts/", "2fa/authenticate/ login/code/confirm/", MEMBERS),
}
NEO_CRUSH = {
    **each("GET", NEO, "_ /lobby /leaderboards /season /tournaments /events /clubs", ANYONE),
    **each("GET", NEO, "/achievements /daily /puzzles /bosses /learn /duel /guide /levels", ANYONE),
    **each("GET", NEO, "/settings /events/{w.event.pk} /daily/{w.daily.pk}", ANYONE),
    **each("GET", NEO + "/achievements/{w.unlock.pk}", "_ /picture.jpg", ANYONE),
    **each("GET", "{w.score_url}", "_ /picture.jpg", ANYONE),
    **each("GET", NEO, "/clubs/new /levels/new", MEMBERS),
    f"GET {NEO}/tournaments/new": CURATORS,
    f"GET {NEO}/clubs/analytics": STAFF,
    **each("POST", NEO, "/queue /queue/keep /queue/leave", MEMBERS),
    **each("GET", "", f"{SOLO} {ROOM} {BATTLE}/result {BATTLE}/replay {CUP} {LEVEL}", ANYONE),
    **each("GET", DUEL, "_ /result /replay", ANYONE),
    **each("GET", SECRET, "_ /result /replay", OVERSEEN),
    f"GET {DRAFT}/edit": OWN,
    f"GET {DRAFT}": OVERSEEN,
    f"GET {FRIEND}": ANYONE,
    f"POST {NEO}/games mode=practice": ANYONE,
    f"POST {ROOM}/join": MEMBERS,
    f"POST {BATTLE}/rematch": OWN,
    f"POST {SECRET}/dare": OWN,
    f"GET {DARE}": ANYONE,
    f"POST {CLUB}/dares/{{w.dare.pk}}/post": OWN,
    f"POST {CHALLENGE}/decline": OWN,
    f"POST {CUP}/join": MEMBERS,
    f"POST {CUP}/leave": OWN,
    f"POST {CUP}/cancel": CURATORS,
    f"POST {NEO}/tournaments/{{w.ready_cup.pk}}/start": CURATORS,
    f"GET {NEO}/tournaments/new-arena": CURATORS,
    f"GET {CUP}/picture.jpg": ANYONE,
    **each("GET", "/join", "_ /{w.arena.code} /{w.arena.code}/screen", ANYONE),
    "POST /join/{w.arena.code} nickname=Kite": ANYONE,
    **each("GET", "", f"{ARENA} {ARENA}/panel {VISITING}/rename", OVERSEEN),
    **each("POST", ARENA, "/play /pause", OWN),
    f"POST {ARENA}/keep": NOBODY,
    **each("POST", ARENA, "/add-time /end /lock /unlock /guests/allow /guests/refuse", OVERSEEN),
    f"POST {ARENA}/announce text=Pizza": OVERSEEN,
    **each("POST", VISITING, "/remove /readmit", OVERSEEN),
    **each("POST", DRAFT, "/publish /withdraw /delete", OWN),
    **each("POST", LEVEL, "/like /unlike", MEMBERS),
    f"POST {LEVEL}/report reason=Rude": MEMBERS,
    **each("POST", FRIEND, "/mute /block /unmute", MEMBERS),
    # Whoever may not look inside is shown the club's door.
    **each("GET", CLUB, "_ /members /daily /guilds /guilds/{w.guild.pk} /challenges", ANYONE),
    **each("GET", CLUB, "/mentors /live /invitation/{w.club.invite_code}", ANYONE),
    f"GET {CLUB}/overlay/{{w.club.overlay_code}}": ANYONE,
    f"GET {CLUB}/overlay/guessed": NOBODY,
    **each("GET", CLUB, "/picture.jpg /nights/{w.night.pk}", ANYONE),
    **each("GET", CLUB, "/analytics /arenas/new /nights/{w.night.pk}/picture.jpg", OVERSEEN),
    **each("GET", CLUB, "/edit /announce /thank /nights/new /championships/new", OVERSEEN),
    **each("GET", CLUB, "/hunts/new /goals/new /live/feature /live/comment", OVERSEEN),
    **each("GET", CLUB, "/guilds/new /matches/new /mentors/offer", OWN),
    **each("GET", NEO + "/tournaments/calendar", "_ .ics", ANYONE),
    **each("GET", CLUB + "/calendar", "_ /{w.calendar_key.code}.ics", ANYONE),
    # The club is by invitation.
    **each("GET", CLUB + "/calendar", ".ics /guessed.ics", NOBODY),
    f"POST {CLUB}/renew-calendar": OWN,
    **each("GET", CLUB + "/discord", "_ /connect", OVERSEEN),
    **each("POST", CLUB + "/discord", "/test /disconnect", OVERSEEN),
    f"POST {CLUB}/join": MEMBERS,
    f"POST {CLUB}/close": STAFF,
    **each("POST", CLUB, "/leave /colours/wear /colours/take-off /guilds/leave", OWN),
    **each("POST", CLUB, "/renew-links /live/end /guilds/{w.guild.pk}/disband", OVERSEEN),
    **each("POST", CLUB, "/posts/{w.post.pk}/delete /nights/{w.night.pk}/call-off", OVERSEEN),
    **each("POST", CLUB, "/hunts/{w.hunt.pk}/delete /goals/{w.goal.pk}/delete", OVERSEEN),
    **each("POST", CLUB + "/nights/{w.night.pk}", "/come /skip", OWN),
    **each("POST", FELLOW, "/approve /remove /ban", OVERSEEN),
    **each("POST", FELLOW, "/appoint /demote /make-owner", STAFF),
    **each("POST", FELLOW, "/expel /make-captain", OWN),
    f"POST {CLUB}/guilds/invite membership={{w.owners_membership.pk}}": OWN,
    **each("POST", CLUB, "/mentors/stop-offering /mentorships/{w.mentorship.pk}/end", OWN),
    # Here nobody has an invitation, an offer or a request to take up.
    **each("POST", CLUB + "/guilds/{w.guild.pk}", "/accept /decline", NOBODY),
    f"POST {FELLOW}/ask-to-mentor": NOBODY,
    f"POST {CLUB}/mentorships/{{w.mentorship.pk}}/accept": NOBODY,
}
API = {
    **each("GET", "", "/ /docs /openapi.json /games", ANYONE),
    "GET /": NOBODY,
    "GET /unknown": NOBODY,
    **each("POST", "/auth/", "register login", ANYONE),
    **each("GET", "/", "auth/me deck deck/credit deck/access/{w.game.pk}", MEMBERS),
    **each("POST", "/", "auth/logout deck", MEMBERS),
    **each("GET", GAME, "_ /quote /reviews", ANYONE),
    "GET /recommendations?like={w.game.pk}": ANYONE,
    f"PUT {GAME}/not-interested": MEMBERS,
    f"DELETE {GAME}/not-interested": MEMBERS,
    "POST /games/{w.sold_out.pk}/hold": MEMBERS,
    "DELETE /games/{w.sold_out.pk}/hold": MEMBERS,
    f"GET {ORDER}": OWN,
    f"POST {RENEWING}/stop-renewing": OWN,
    f'POST {ORDER}/refund-requests {{{{"reason":"Slow"}}}}': OWN,
    **each("POST", GAME, f"/reviews {REVIEW}/report", MEMBERS),
    f"DELETE {GAME}/reviews/{{w.review.pk}}": OWN | CURATORS,
    f"PUT {GAME}{REVIEW}/helpful": MEMBERS,
    f"DELETE {GAME}{REVIEW}/helpful": MEMBERS,
    **each("GET", NEO, "/leaderboard /challenges /daily /boards/random /levels /lobby", ANYONE),
    **each("GET", NEO, "/season /achievements /tournaments /chat/lobby /guide/play-low", ANYONE),
    **each("GET", NEO, "/stats/{w.member.pk} /games/history/{w.member.pk}", ANYONE),
    **each("GET", "", f"{SOLO} {CUP} {LEVEL} {BATTLE}/replay", ANYONE),
    f"GET {DUEL}/duel": ANYONE,
    **each("GET", SECRET, "_ /replay /frames /review /review/1?swap=0001", OVERSEEN),
    f"GET {NEO}/chat/clubhouse.{{w.club.pk}}": OVERSEEN,
    f"GET {NEO}/clubs/mine": MEMBERS,
    f"POST {NEO}/games": PLAYERS,
    f"POST {ROOM}/join": MEMBERS,
    **each("POST", ROOM, "/team /start /leave", OWN),
    f'POST {ROOM}/bots {{{{"strength":"easy"}}}}': OWN,
    f"DELETE {ROOM}/bots/{{w.room.game[players][1][seatId]}}": OWN,
    **each("POST", SOLO, "/pause /resume /hints", OWN),
    f'POST {SOLO}/moves {{{{"seq":1,"from":[0,0],"to":[0,1]}}}}': OWN,
    f'POST {SOLO}/score {{{{"score":0,"gemsMatched":0,"combosCreated":0,"powerUpsUsed":0}}}}': OWN,
    f"POST {BATTLE}/rematch": OWN,
    f"POST {CHALLENGE}/decline": OWN,
    **each("POST", NEO, "/levels /queue /chat/lobby /achievements/progress", MEMBERS),
    f"POST {NEO}/messages/{{w.message.pk}}/report": MEMBERS,
    f"POST {DRAFT}/publish": OWN,
    f"POST {LEVEL}/report": MEMBERS,
    **each("PUT", "", f"{LEVEL}/like {FRIEND}/mute {FRIEND}/block", MEMBERS),
    **each("DELETE", "", f"{LEVEL}/like {FRIEND}/mute {NEO}/queue", MEMBERS),
    # Each reader gets only their own.
    f"GET {NOTES}": MEMBERS,
    f'POST {NOTES} {{{{"move":1,"text":"Hm"}}}}': OWN,
    f"DELETE {NEO}/notes/{{w.note_id}}": OWN,
    f'POST {NEO}/tournaments {{{{"name":"Cup"}}}}': CURATORS | OWN,
    f"POST {CUP}/join": MEMBERS,
    f"POST {CUP}/cancel": CURATORS,
}
ADMIN_PAGES = {
    **each("GET", "/admin/", "_ jsi18n/ catalog/ password_change/ password_change/done/", CURATORS),
    "GET /admin/login/": CURATORS,
    # Anyone else is sent on to the admin's first page.
    "POST /admin/logout/": ANYONE,
    "GET /admin/autocomplete/?app_label=chat&model_name=silence&field_name=user": STAFF,
    "GET /admin/r/0/0/": NOBODY,
    "GET /admin/unknown": NOBODY,
    "GET /admin/catalog/game/merge/?game={w.game.pk}&game={w.other_game.pk}": CURATORS,
    **each("GET", "/admin/catalog/possibleduplicate/", "sure/ next/", CURATORS),
    "GET /admin/catalog/game/price/": CURATORS,
    **each("GET", "/admin/catalog/lookup/", "progress/ find/?q=quest", CURATORS),
    "GET /admin/catalog/lookup/results/?provider=igdb&q=quest": CURATORS,
    "POST /admin/catalog/lookup/progress/ igdb=stop": CURATORS,
    "POST /admin/catalog/lookup/pick/ provider=igdb&entry=7": CURATORS,
    "GET /admin/catalog/importjob/{w.job.pk}/problems.csv": CURATORS,
    "GET /admin/catalog/importjob/{w.job.pk}/undo/": CURATORS,
    "GET /admin/accounts/user/{w.member.pk}/password/": STAFF,
    "GET /admin/deck/payment/{w.lease.payment_id}/refund/": STAFF,
    "GET /admin/deck/lease/{w.lease.pk}/add-days/": STAFF,
    "GET /admin/customers/{w.member.pk}/": STAFF,
    "GET /admin/support/thread/{w.thread.pk}/change/": STAFF,
    # It only leads on to the list of conversations.
    "GET /admin/support/feedback/": ANYONE,
    "GET /admin/deck/order/figures/": STAFF,
    **each("GET", "/admin/launch/", "_ ?all", STAFF),
    "POST /admin/launch/": STAFF,
    "GET /admin/deck/offer/import/": STAFF,
    "POST /admin/deck/download/{w.download.pk}/0/": STAFF,
}
# Who may open a model's list. Nobody else may open its other pages.
_CURATED = """catalog.game catalog.genre catalog.platform catalog.developer catalog.tag
catalog.importjob catalog.possibleduplicate reviews.review reviews.queuedreview support.thread
catalog.lookup lists.shelf"""
_FOR_STAFF = """auth.group accounts.user mfa.authenticator support.policy deck.payment
deck.creditentry deck.order deck.lease deck.defaultaccess clubs.club chat.message chat.silence
competition.season tournaments.tournament solo.level events.event matches.seat
deck.orderproblem django_tasks_database.dbtaskresult background.jobrun
deck.offer deck.unit deck.loan deck.hold deck.download deck.discountcode catalog.sale shop.shop
catalog.provider"""
ADMIN_MODELS = dict.fromkeys(_CURATED.split(), CURATORS) | dict.fromkeys(_FOR_STAFF.split(), STAFF)
SOCKETS = {
    "/ws/live": ANYONE,
    "/ws/neo-crush/games/{w.solo.id}": ANYONE,
    "/ws/neo-crush/games/{w.secret.id}": OVERSEEN,
    "/ws/unknown": NOBODY,
}

ROUTES = STORE | ACCOUNTS | NEO_CRUSH | ADMIN_PAGES
ROUTES |= {line.replace(" ", " /api", 1): who for line, who in API.items()}
