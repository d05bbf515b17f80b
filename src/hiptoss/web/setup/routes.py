"""These are the addresses of the set-up pages. All are the game master's."""

from starlette.routing import Route

from hiptoss.web.setup import builder, home, import_pages, roster_pages
from hiptoss.web.setup.destinations import with_destination
from hiptoss.web.setup.forms import in_thread

_BOTH = ["GET", "POST"]
_FIGHTS = ("/setup/drafts/{draft}", "/fight/{name}")

ROUTES = [
    Route("/", in_thread(home.home), methods=_BOTH),
    Route("/setup/upload", in_thread(home.upload), methods=_BOTH),
    Route("/setup/drafts/{draft}", in_thread(builder.builder), methods=_BOTH),
    Route("/setup/drafts/{draft}/fighter", in_thread(builder.fighter), methods=_BOTH),
    Route("/roster", in_thread(roster_pages.roster), methods=_BOTH),
    Route("/roster/fighter", in_thread(roster_pages.fighter), methods=_BOTH),
    Route("/roster/csv", in_thread(roster_pages.download)),
    *(
        Route(f"{base}/roster", in_thread(with_destination(roster_pages.pick)), methods=_BOTH)
        for base in _FIGHTS
    ),
    *(
        Route(base + path, in_thread(with_destination(page)), methods=_BOTH)
        for base in (*_FIGHTS, "/roster")
        for path, page in import_pages.PAGES.items()
    ),
]
