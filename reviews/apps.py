from django.apps import AppConfig


class ReviewsConfig(AppConfig):
    name = "reviews"

    def ready(self) -> None:
        from catalog import merging
        from catalog.recommending import signs
        from reviews import catalog_ties

        signs.TASTES.append(catalog_ties.tastes)
        merging.MOVERS.append(catalog_ties.move_reviews)
