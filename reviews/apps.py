from django.apps import AppConfig


class ReviewsConfig(AppConfig):
    name = "reviews"

    def ready(self) -> None:
        from catalog import merging, ties
        from catalog.recommending import signs
        from reviews import catalog_ties

        ties.add("reviewed", catalog_ties.REVIEWED)
        signs.TASTES.append(catalog_ties.tastes)
        merging.MOVERS.append(catalog_ties.move_reviews)
