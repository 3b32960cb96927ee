from hypothesis import strategies as st

json_values = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.text(st.characters(), max_size=12)
    | st.sampled_from(["\0", "\ud800", 10**40, "9" * 40, "1e999", "0000-00-00", "=1+1"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=4), inner),
    max_leaves=5,
)


def mutated(data):
    """The bytes, with a few stretches replaced."""

    def apply(edits):
        changed = bytearray(data)
        for start, length, new in edits:
            changed[start : start + length] = new
        return bytes(changed)

    same_size = st.tuples(st.integers(0, len(data)), st.just(1), st.binary(min_size=1, max_size=1))
    any_size = st.tuples(st.integers(0, len(data)), st.integers(0, 8), st.binary(max_size=8))
    return st.lists(same_size | any_size, min_size=1, max_size=4).map(apply)
