"""Makes any accent colour readable, as text in both themes and under a button's label."""

from PIL import ImageColor

Colour = tuple[int, ...]

# WCAG asks for 4.5. The rest is for tinted backgrounds.
READABLE = 5.2
BLACK, WHITE = (0, 0, 0), (255, 255, 255)
# The backgrounds of each theme that are closest to its text.
DARK_THEME, LIGHT_THEME = ImageColor.getrgb("#242234"), ImageColor.getrgb("#e9e5f4")


def _luminance(colour: Colour) -> float:
    parts = [each / 255 for each in colour]
    red, green, blue = (p / 12.92 if p <= 0.04045 else ((p + 0.055) / 1.055) ** 2.4 for p in parts)
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)


def contrast(one: Colour, other: Colour) -> float:
    darker, lighter = sorted(map(_luminance, (one, other)))
    return (lighter + 0.05) / (darker + 0.05)


def _readable_on(
    background: Colour, colour: Colour, towards: Colour, at_least: float = READABLE
) -> Colour:
    mixes = (
        tuple(
            round(own + (end - own) * step / 20) for own, end in zip(colour, towards, strict=True)
        )
        for step in range(21)
    )
    return next(mix for mix in mixes if contrast(mix, background) >= at_least)


def palette(accent: str) -> dict[str, Colour]:
    """By the names of the custom properties in base.css."""
    colour = ImageColor.getrgb(accent)
    return {
        "accent": colour,
        # Or a button in a very dark accent would vanish into the page.
        "accent-edge": _readable_on(DARK_THEME, colour, WHITE, at_least=2.5),
        "on-accent": max(BLACK, WHITE, key=lambda label: contrast(label, colour)),
        "link-on-dark": _readable_on(DARK_THEME, colour, WHITE),
        "link-on-light": _readable_on(LIGHT_THEME, colour, BLACK),
    }
