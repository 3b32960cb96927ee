"""`q`: a plain title match, in any case and with any accents, spacing or punctuation."""

from django.db.models import Case, Q, When

from catalog import text


def matching(query: str) -> Q:
    """Titles that contain every word. A query of symbols alone is looked for as it is."""
    if words := text.words(query):
        return Q(*(Q(search_key__contains=word) for word in dict.fromkeys(words)))
    return Q(title__contains=query) if query else Q()


def closeness(query: str) -> Case:
    """Order by this for the exact title first, then titles that start with the words."""
    key = text.search_key(query)
    return Case(
        When(search_key=key, then=0),
        When(search_key__startswith=key, then=1),
        When(search_key__contains=key, then=2),
        default=3,
    )
