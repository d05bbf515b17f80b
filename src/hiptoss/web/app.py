"""The application gathers all routes behind the guard."""

import asyncio
import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles

from hiptoss.core.errors import HiptossError
from hiptoss.web import handouts, lan
from hiptoss.web.fight import routes as fight
from hiptoss.web.guards import Guard
from hiptoss.web.lab import routes as lab
from hiptoss.web.open_fights import OpenFights
from hiptoss.web.refusals import refusal
from hiptoss.web.setup import routes as setup

# The Windows registry may call any of these plain text, which a browser would refuse to use.
_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def make_app(fights: OpenFights) -> Starlette:
    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        sweeping = asyncio.create_task(fights.sweep())
        try:
            yield
        finally:
            sweeping.cancel()
            await fights.close()

    for suffix, media_type in _MEDIA_TYPES.items():
        mimetypes.add_type(media_type, suffix)
    app = Starlette(
        routes=[
            *fight.ROUTES,
            *setup.ROUTES,
            *lab.routes(),
            *handouts.ROUTES,
            *lan.ROUTES,
            Mount("/static", StaticFiles(packages=[("hiptoss.web", "static")])),
        ],
        middleware=[Middleware(Guard, fights.context)],
        exception_handlers={HiptossError: refusal, HTTPException: refusal},
        lifespan=lifespan,
    )
    app.state.fights = fights
    return app
