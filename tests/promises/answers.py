"""Comparing what the release answered with today's answer, which may have more fields."""

# These come with the program, and a later one may bring more.
GROWING_LISTS = (".achievements", ".challenges")


def differences(old, new, place=""):
    if isinstance(old, dict) and isinstance(new, dict):
        for key, value in old.items():
            if key in new:
                yield from differences(value, new[key], f"{place}.{key}")
            else:
                yield f"{place}.{key} is gone"
    elif isinstance(old, list) and isinstance(new, list):
        yield from _of_lists(old, new, place)
    elif (old, type(old) is bool) != (new, type(new) is bool):
        yield f"{place} was {old!r}, and is {new!r}"


def _of_lists(old, new, place):
    if place.endswith(GROWING_LISTS):
        by_id = {(each.get("mode"), each.get("id")): each for each in new}
        new = [by_id.get((each.get("mode"), each["id"])) for each in old]
    if len(old) != len(new):
        yield f"{place} had {len(old)} items, and has {len(new)}"
        return
    for was, now in zip(old, new, strict=True):
        yield from differences(was, now, f"{place}[]")
