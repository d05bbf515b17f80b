"""The addresses of the set-up pages. All are the game master's."""

from starlette.routing import Route

from hiptoss.web.setup import builder, home, roster_pages
from hiptoss.web.setup.handling import in_thread

_BOTH = ["GET", "POST"]

ROUTES = [
    Route("/", in_thread(home.home), methods=_BOTH),
    Route("/setup/upload", in_thread(home.upload), methods=_BOTH),
    Route("/setup/drafts/{draft}", in_thread(builder.builder), methods=_BOTH),
    Route("/setup/drafts/{draft}/fighter", in_thread(builder.fighter), methods=_BOTH),
    Route("/setup/drafts/{draft}/roster", in_thread(builder.from_roster), methods=_BOTH),
    Route("/roster", in_thread(roster_pages.roster), methods=_BOTH),
    Route("/roster/fighter", in_thread(roster_pages.fighter), methods=_BOTH),
]
