"""A fight's routes. Each is under `view.base`: `/fight/NAME` for the game master, else `/seat/TOKEN`.

For everyone:

    GET  (the base)  `fight/page.html`
    GET  /stream     Server-Sent Events:
                       live    the HTML of `fight/live.html`: at once, and after each change
                       beat    every 5 s while nothing changes
                       closed  why the stream has ended for good, as text: do not connect again
    GET  /log        the whole log, as plain text
    POST /answer     {"question": view.asked, "answer": {"kind": "move", "move": "kick", "target": 1}}
                     Any of `table.answers`; {"kind": "dice"} has the program roll. A seat gives only
                     the move, reply or dice asked of its fighter. The game master may also send
                     {"question": ..., "line": "heal Bo 5"}
    POST /figures    {"question": ..., "answer": a move}. Replies with the keys of `model.Figures`

For the game master:

    POST /undo, /redo, /hint   {"question": ...}. Hints arrive in `view.advice`
    POST /settings   any of {"dice": "typed", "auto": {"Rook": "best", "Mei": null}, "revealed": true}
                     A side that `auto` does not name stays as it is
    POST /seat       {"fighter": 0}, or null for the shared screen. Replies with {"link": ...}
    POST /revoke     the same body
    POST /put-away   {}. Frees the fight for the terminal, and closes its streams
    GET  /qr/TOKEN   a seat's link, as SVG

A POST that is taken gets 200 and {"question": the id now}. One that is refused has changed nothing,
and gets {"error": a sentence, "fields": {a key of the answer or of the sheet: what is wrong}} with:

    400  not the JSON described here        413  too large
    403  not this viewer's to do            422  the rules refuse it
    404  no such fight or seat              423  the fight is open in another program
    409  the question is no longer pending  429  too many requests or streams
    507  it could not be written to disk
"""

from starlette.routing import BaseRoute

ROUTES: list[BaseRoute] = []
