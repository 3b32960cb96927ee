from django.apps import AppConfig


class ReviewsConfig(AppConfig):
    name = "reviews"

    def ready(self) -> None:
        from catalog import merging, ties
        from catalog.recommending import preferences
        from reviews import receivers

        ties.add("reviewed", receivers.REVIEWED)
        preferences.TASTES.append(receivers.tastes)
        merging.MOVERS.append(receivers.move_reviews)
