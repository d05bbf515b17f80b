"""Pages are rendered here, from Jinja templates."""

from collections.abc import Hashable, MutableMapping
from functools import lru_cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from starlette.requests import Request
from starlette.responses import HTMLResponse

from hiptoss.core.program import PROGRAM


class _Templates(Environment):
    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """Returns a plain dict. Copying Jinja's ChainMap for every part takes a tenth of an update's time."""
        return {**self.globals, **(d or {})}


TEMPLATES = _Templates(
    loader=PackageLoader("hiptoss.web"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)


@lru_cache(maxsize=512)
def part(template: str, **values: Hashable) -> Markup:
    """Renders a piece of a page from these values alone, once for all who share them."""
    return Markup(TEMPLATES.get_template(template).render(values))


TEMPLATES.globals.update(part=part, program=PROGRAM)


def encodable(text: str) -> str:
    """Spells out the bytes of a file's name that are not valid text."""
    return text.encode(errors="backslashreplace").decode()


def render(request: Request, template: str, status_code: int = 200, **context: object) -> HTMLResponse:
    html = TEMPLATES.get_template(template).render(context, request=request)
    return HTMLResponse(encodable(html), status_code)
