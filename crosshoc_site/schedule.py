"""Every job that a server process repeats. Staff see how each went under "Scheduled jobs"."""

from django.conf import settings

from catalog import counting, sales
from catalog import services as catalog
from catalog.importing import jobs as imports
from catalog.lists import digest
from catalog.meaning import jobs as meaning
from catalog.providers import jobs as providers
from crosshoc_site.demo import services as demo
from crosshoc_site.for_you import jobs as for_you
from crosshoc_site.foundation.accounts import jobs as accounts
from crosshoc_site.foundation.background import heartbeat, memory, scheduler, task_upkeep
from crosshoc_site.foundation.background.jobs import MINUTE, Job, Pool
from crosshoc_site.foundation.files import joining
from crosshoc_site.foundation.notifications import bell, subscriptions
from crosshoc_site.foundation.realtime import outages, presence, revocations, screens
from crosshoc_site.foundation.web import gone
from deck import mail as billing_mail
from deck import reconciling
from deck.middleware import visitors_deck
from deck.stock import holds, loans
from neocrush.activities import jobs as activities
from neocrush.clubs import jobs as clubs
from neocrush.events import jobs as events
from neocrush.matches import computer, deadlines
from neocrush.matches import jobs as matches
from neocrush.play import audience, settle
from neocrush.ranked import jobs as ranked
from neocrush.ranked.services import queue
from neocrush.tournaments import director
from neocrush.tournaments import jobs as tournaments
from neocrush.tournaments.arena import director as arenas
from neocrush.tournaments.arena import nights as arena_nights

# Alone on a thread, so that nothing can make a game start or end late.
GAME_CLOCKS = [
    Job("Start and end games", deadlines.advance_due_games, deadlines.LOOKS_AHEAD.total_seconds())
]

# Likewise, since a late heartbeat counts as an outage.
HEARTBEATS = [
    Job("Record who is connected", presence.beat, presence.BEAT_SECONDS),
    Job("Close sockets that have lost their access", revocations.watch.look, 1),
    Job("Mark the data folder as in use", heartbeat.beat, heartbeat.BEAT_SECONDS),
]

LIVE_PLAY = [
    # The process that ends a game hurries this, so the interval only matters if that one dies.
    Job("Count finished games", settle.settle_finished_games, 2),
    Job("Move bots", computer.move_due_bots, computer.LOOKS_AHEAD.total_seconds()),
    Job("Send delayed moves to watchers", audience.feed_late_watchers, 0.2),
    Job("Draw live regions", screens.draw_due, 0.25),
    Job("Pair the ranked queue", queue.pair_waiting, 1),
    Job("Advance tournaments", director.advance_tournaments, 1),
    Job("Advance arenas", arenas.advance_arenas, 0.5),
]

UPKEEP = [
    Job("Remind of tournaments' check-ins", tournaments.remind_of_check_ins, 5),
    Job("Give tournaments' prizes", tournaments.reward_tournaments, 5),
    Job("Give seasons' prizes", ranked.reward_seasons, 5),
    Job("Begin and end sales", sales.follow_dates, 5),
    Job("Go on filling in games", providers.start_if_due, 10),
    Job("Record how jobs went", scheduler.save_outcomes, 10),
    Job("Ask Stripe about waiting orders", reconciling.sync_due_orders, 45),
    Job("Go through Stripe's events, once a day", reconciling.walk_events_daily, 45),
    Job("Remind of leases that are ending", billing_mail.remind_of_endings, MINUTE),
    Job("Take back the units of ended leases", loans.settle_what_has_lapsed, MINUTE),
    Job("Move queues on after 48 hours", holds.end_those_that_are_over, MINUTE),
    Job("Announce renewals", billing_mail.announce_renewals, 10 * MINUTE),
    Job("Reprice games in a new year", catalog.reprice_if_due, MINUTE),
    Job("Have recommendations learned again", for_you.retrain_if_due, 10 * MINUTE),
    Job("Have changed games embedded", meaning.embed_if_due, 10),
    Job("Watch wished games, and send digests", lambda: digest.send_due(visitors_deck()), MINUTE),
    Job("Tidy imports", imports.tidy_jobs, MINUTE),
    Job("Tidy the task queue", task_upkeep.tidy_tasks, MINUTE),
    Job("Advance game nights", clubs.advance_nights, MINUTE),
    Job("Open game nights' arenas", arena_nights.open_arenas, 10),
    Job("Name members of the week", activities.honour_last_week, MINUTE),
    Job("Close ended seasons", ranked.close_ended_seasons, MINUTE),
    Job("Give events' prizes", events.reward_ended_events, MINUTE),
    Job("Free unused memory", memory.collect_all, 10 * MINUTE),
]
if settings.DEMO:
    UPKEEP.append(Job("Keep the demo's dates current", demo.keep_dates_current, MINUTE))
if settings.BUCKET:
    UPKEEP.append(Job("Check the bucket", joining.check, 15))
    UPKEEP.append(Job("Fetch the search model from the bucket", meaning.fetch_model, 15))

DELETING = [
    Job("Delete expired sessions and revocations", accounts.forget_old, 10 * MINUTE),
    Job("Delete the catalog's cancelled counts", counting.delete_cancelled_rows, 10 * MINUTE),
    Job("Delete old notifications", bell.forget_old, 10 * MINUTE),
    Job("Delete lapsed subscriptions to pushes", subscriptions.forget_old, 10 * MINUTE),
    Job("Delete old notes on ended links", gone.forget_old, 10 * MINUTE),
    Job("Delete old records of slowdowns", outages.forget_old_slowdowns, 10 * MINUTE),
    Job("Delete guests who have left", matches.forget_guests, 10 * MINUTE),
    Job("Delete rooms that never started", matches.forget_empty_rooms, 10 * MINUTE),
]

# Each thread holds a database connection. A Stripe that hangs can take two of upkeep's three.
SCHEDULE = [
    Pool(threads=1, jobs=GAME_CLOCKS, is_urgent=True),
    Pool(threads=1, jobs=HEARTBEATS, is_urgent=True),
    Pool(threads=3, jobs=LIVE_PLAY),
    Pool(threads=3, jobs=UPKEEP + DELETING),
]
