"""These are the addresses of the pages that set a fight up. All are the game master's."""

from functools import partial

from starlette.routing import Route

from hiptoss.web.setup import builder, fighter_in_fight, foes, gauge, home, import_pages, roster_pages
from hiptoss.web.setup.forms import Page, in_thread

_DRAFT, _FIGHT = "/setup/drafts/{draft}", "/fight/{name}"
_PAGES: dict[str, Page] = {
    "/": home.home,
    "/setup/upload": home.upload,
    _DRAFT: partial(builder.with_draft, builder.builder),
    f"{_DRAFT}/fighter": partial(builder.with_draft, builder.fighter),
    f"{_DRAFT}/gauge": gauge.page,
    f"{_FIGHT}/fighter": fighter_in_fight.page,
    f"{_FIGHT}/foes": foes.page,
    "/roster": roster_pages.roster,
    "/roster/fighter": roster_pages.fighter,
    "/roster/csv": roster_pages.download,
    **{f"{base}/roster": roster_pages.pick for base in (_DRAFT, _FIGHT)},
    **{f"{base}/import": import_pages.box for base in (_DRAFT, _FIGHT, "/roster")},
    **{f"{base}/import/files": import_pages.more_files for base in (_DRAFT, _FIGHT, "/roster")},
    **{f"{base}/import/fighter": import_pages.fighter for base in (_DRAFT, _FIGHT, "/roster")},
}
ROUTES = [Route(path, in_thread(page), methods=["GET", "POST"]) for path, page in _PAGES.items()]
