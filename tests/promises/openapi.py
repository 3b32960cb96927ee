"""What a program written for one OpenAPI document would trip over in a later one."""

from math import inf

UPPER_LIMITS = ["maximum", "exclusiveMaximum", "maxLength", "maxItems"]
LOWER_LIMITS = ["minimum", "exclusiveMinimum", "minLength", "minItems"]


def breaks_between(old, new):
    later = _operations(new)
    for key, was in _operations(old).items():
        if key not in later:
            yield f"{was['name']} is gone"
            continue
        now = later[key]
        yield from (f"{was['name']} {each}" for each in _of_operation(was, now))


def _inlined(value, document):
    """Without references, the names of components no longer matter."""
    if isinstance(value, list):
        return [_inlined(each, document) for each in value]
    if not isinstance(value, dict):
        return value
    value = dict(value)
    if reference := value.pop("$ref", None):
        value = document["components"]["schemas"][reference.rpartition("/")[2]] | value
    return {key: _inlined(each, document) for key, each in value.items()}


def _operations(document):
    """By method and path, less the names of path parameters, which no program sends."""
    schemes, found = document["components"]["securitySchemes"], {}
    for path, operations in _inlined(document["paths"], document).items():
        parts = path.split("/")
        shape = tuple("{}" if part.startswith("{") else part for part in parts)
        for method, operation in operations.items():
            found[method, shape] = {
                "name": f"{method.upper()} {path}",
                "input": _input(operation, parts),
                "output": {status: _body(each) for status, each in operation["responses"].items()},
                "sign-in": {_way_in(schemes, each) for each in operation.get("security", [{}])},
            }
    return found


def _way_in(schemes, requirement):
    facts = ("type", "scheme", "in", "name")
    return " ".join(schemes[name][f] for name in requirement for f in facts if f in schemes[name])


def _body(holder):
    return holder.get("content", {}).get("application/json", {}).get("schema", {})


def _input(operation, parts):
    """All that a program sends, as the schema of one object."""
    fields = {}
    for each in operation.get("parameters", []):
        name = parts.index(f"{{{each['name']}}}") if each["in"] == "path" else each["name"]
        fields[f"{each['in']}.{name}"] = each["schema"], each.get("required")
    if body := operation.get("requestBody"):
        fields["body"] = _body(body), body.get("required")
    return {
        "properties": {name: schema for name, (schema, _) in fields.items()},
        "required": [name for name, (_, is_required) in fields.items() if is_required],
    }


def _of_operation(was, now):
    if "" not in now["sign-in"]:
        for way in was["sign-in"] - now["sign-in"]:
            yield f"no longer admits {way or 'visitors'}"
    elif "" not in was["sign-in"]:
        yield "no longer asks who is calling"
    yield from _of_schema(was["input"], now["input"], "input", is_input=True)
    for status, schema in was["output"].items():
        if status in now["output"]:
            yield from _of_schema(schema, now["output"][status], status, is_input=False)
        else:
            yield f"{status} is gone"


def _of_schema(was, now, place, *, is_input):
    """Each kind of old input must still be taken, and each kind of new output be an old kind."""
    if is_input and "default" in was and was["default"] != now.get("default"):
        yield f"{place} has another default"
    olds, news = was.get("anyOf", [was]), now.get("anyOf", [now])
    for one in olds if is_input else news:
        pairs = [(one, new) for new in news] if is_input else [(old, one) for old in olds]
        tries = [list(_of_kind(*pair, place, is_input)) for pair in pairs]
        yield from min(tries, key=lambda found: (f"{place} has another type" in found, len(found)))


def _of_kind(was, now, place, is_input):
    narrow, wide = (was, now) if is_input else (now, was)
    types = narrow.get("type"), wide.get("type")
    if types[1] and types[0] != types[1] and types != ("integer", "number"):
        yield f"{place} has another type"
        return
    yield from (f"{place} has another {limit}" for limit in _passed_limits(narrow, wide))
    yield from _of_choices(_choices(was), _choices(now), place, is_input)
    for part in ("items", "additionalProperties"):
        if isinstance(was.get(part), dict):
            yield from _of_schema(was[part], now.get(part) or {}, f"{place}[]", is_input=is_input)
    for name in set(wide.get("required", [])) - set(narrow.get("required", [])):
        if name in now.get("properties", {}):
            yield f"{place}.{name} is now {'required' if is_input else 'optional'}"
    yield from _of_fields(was.get("properties", {}), now.get("properties", {}), place, is_input)


def _passed_limits(narrow, wide):
    yield from (key for key in UPPER_LIMITS if narrow.get(key, inf) > wide.get(key, inf))
    yield from (key for key in LOWER_LIMITS if narrow.get(key, -inf) < wide.get(key, -inf))
    yield from (
        key for key in ("format", "pattern") if key in wide and narrow.get(key) != wide[key]
    )
    if wide.get("additionalProperties") is False and narrow.get("additionalProperties", True):
        yield "rule for unknown fields"


def _choices(schema):
    return [schema["const"]] if "const" in schema else schema.get("enum")


def _of_choices(was, now, place, is_input):
    if was and now:
        yield from (f"{place} has lost {value!r}" for value in was if value not in now)
    elif now if is_input else was:
        yield f"{place} has other choices"


def _of_fields(was, now, place, is_input):
    for name, schema in was.items():
        if name in now:
            yield from _of_schema(schema, now[name], f"{place}.{name}", is_input=is_input)
        else:
            yield f"{place}.{name} is gone"
