"""A drawing made fit for a page: no styles, which a strict page refuses, and in either theme."""

import re
from xml.etree import ElementTree

INK, MUTED, GRID, PAPER = "#17202e", "#545b68", "#e0d8c6", "#fffcf5"
SERIES = ("#1c54a8", "#b82d1e", "#1d6a43", "#7a3b9c", "#805200", "#0d6672")

_IN_THE_DARK = dict(
    zip(
        (INK, MUTED, GRID, PAPER, *SERIES),
        (
            "#f1ece1",
            "#a7b0c0",
            "#2d384b",
            "#19212f",
            "#7fb1ff",
            "#ff8573",
            "#76d3a0",
            "#d0a2f2",
            "#e9bd63",
            "#68cfdb",
        ),
        strict=True,
    )
)
_FONTS = "-apple-system, 'Segoe UI', Roboto, 'Noto Sans', 'Liberation Sans', sans-serif"
_SHORTHAND = re.compile(r"(?:(\d+) )?([\d.]+px) ")  # how matplotlib before 3.10 writes a font


def plain(drawing: str, description: str, prefix: str, *, dark: bool = False) -> str:
    """`prefix` keeps its ids apart from those of other drawings in one page."""
    root = ElementTree.fromstring(drawing)
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    for element in list(root.iter()):
        element[:] = [child for child in element if child.tag not in ("metadata", "style")]
        element.attrib = {key.rpartition("}")[2]: value for key, value in element.attrib.items()}
        element.attrib |= _attributes(element.attrib.pop("style", ""))
        for key, value in element.items():
            if key in ("id", "href", "clip-path"):
                element.set(key, prefix + value if key == "id" else value.replace("#", f"#{prefix}"))
            elif dark and key in ("fill", "stroke"):
                element.set(key, _IN_THE_DARK.get(value, value))
    root.attrib |= {
        "xmlns": "http://www.w3.org/2000/svg",
        "role": "img",
        "aria-label": description,
        "font-family": _FONTS,
        "stroke-linejoin": "round",
    }
    return ElementTree.tostring(root, encoding="unicode")


def _attributes(style: str) -> dict[str, str]:
    pairs = (rule.partition(":") for rule in style.split(";") if rule.strip())
    found = {key.strip(): value.strip() for key, _, value in pairs}
    found.pop("font-family", None)
    if font := _SHORTHAND.search(found.pop("font", "")):
        found |= {"font-weight": font[1] or "400", "font-size": font[2]}
    return found
