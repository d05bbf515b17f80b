"""The templates `fight/page.html` and `fight/live.html` get a `FightView` as `view`, ready to print.

Fighters are numbers, as answers name them. What a viewer may not see is None or empty: it never
reaches the template. Text is plain, and the template escapes it.
"""

from typing import Literal, NamedTuple

from hiptoss.table.display.narration import LogLine
from hiptoss.table.display.views import Standing

SelectOptions = tuple[tuple[str, str], ...]  # each has what is posted, and what is shown


class NamedFighter(NamedTuple):
    fighter: int
    name: str
    health: str = ""  # of a target: "12 of 30 hp", or "bloodied"


class FighterCard(NamedTuple):
    fighter: int
    name: str
    side: str
    side_number: int  # from 0, for a color and a sign
    up: bool  # it is his turn
    asked: bool  # the pending question is his
    out: bool  # he is out, bound, has fled or has surrendered
    state: str  # that in a word, or else "unhurt", "hurt" or "bloodied"
    marks: tuple[str, ...]  # his conditions in a word each, but for those that the mat pictures
    remarks: tuple[str, ...]  # all of them in full: "held by Bo"
    points: Standing | None = None
    numbers: tuple[tuple[str, str], ...] = ()  # ("AC", "16")
    traits: tuple[tuple[str, str], ...] = ()  # defenses and actions: ("Resists", "fire 10")
    feats: tuple[str, ...] = ()
    tactic: str | None = None  # if the program plays him


class HoldLabel(NamedTuple):
    kind: Literal["grapple", "pin", "hold"]
    name: str  # "Hammerlock, right arm", "grappling", "pins" or "holds"
    reached: int = 0  # the count of a martial artist's hold
    last_count: int = 0


class HoldGroup(NamedTuple):
    holders: tuple[FighterCard, ...]
    label: HoldLabel
    victim: FighterCard
    text: str  # the whole in words


class SideGroup(NamedTuple):
    name: str
    number: int
    free: tuple[FighterCard, ...]  # those who are in no grapple, hold or pile


class Mat(NamedTuple):
    groups: tuple[HoldGroup, ...]
    sides: tuple[SideGroup, ...]
    crowded: bool


class OptionFigures(NamedTuple):
    """A figure is empty where there is none, or it is secret."""

    bonus: str = ""  # "+9"
    working: str = ""  # "d20 +6 base +3 Str against AC 16"
    chance: str = ""  # "65%": that a move lands if it gets no reply, or that a reply stops it
    share: float | None = None  # the same, from 0 to 1
    deals: str = ""  # mean damage: "4.2"
    takes: str = ""
    effect: str = ""  # "hold 2, sleep at 3"
    warning: str = ""  # "provokes", or "may provoke" where the enemy's sheet is secret
    against: str = ""  # whom they are for, if the move cannot reach the target that the menu names


class MoveButton(NamedTuple):
    id: str  # the move, and a number if it is on the menu more than once
    move: str
    using: str | None  # the weapon or the action
    name: str
    number: int  # from 1 over the whole menu, as at the terminal
    figures: OptionFigures  # against the first target, with every ally; the route `figures` has others
    targets: tuple[NamedFighter, ...]  # only the picked target, if the move can be made against him
    max_targets: int
    groups: tuple[tuple[str, tuple[int, ...]], ...]  # of targets that one tap may tick: ("Orc", (3, 4))
    arms: tuple[str, ...]  # an answer may leave it out
    allies: tuple[NamedFighter, ...]  # any of these may join
    idle: bool  # it only gives up the turn

    @property
    def needs_more(self) -> bool:
        """Returns whether a dialog has to ask for targets, an arm or allies."""
        return len(self.targets) > 1 or len(self.arms) > 1 or bool(self.allies)


class MoveGroup(NamedTuple):
    name: str
    moves: tuple[MoveButton, ...]


class ReplyButton(NamedTuple):
    reply: str
    name: str
    number: int
    figures: OptionFigures


class RollPrompt(NamedTuple):
    dice: str  # "d20", "2d6"
    working: str
    least: int  # of their sum
    most: int


class QuestionPanel(NamedTuple):
    """Whoever may not answer gets no more than `kind`, `who` and `prompt`."""

    kind: Literal["move", "reply", "roll"]
    who: NamedFighter
    prompt: str  # "Rook's Kick hits Mei with 21. How does Mei reply?"
    turn: str = ""  # the round and the fighter. A dialog that would spend the turn has this in its id
    yours: bool = False  # this viewer may answer
    thinking: bool = False  # the program is working out its answer
    families: tuple[MoveGroup, ...] = ()
    targets: frozenset[int] = frozenset()  # whom a tap on the mat may pick, where there is a choice
    target: NamedFighter | None = None  # who has been picked
    against: str = ""  # whom the moves' odds are for, until then
    closed: tuple[tuple[str, str], ...] = ()  # the moves that he cannot make now, each with the reason
    replies: tuple[ReplyButton, ...] = ()
    can_delay: bool = False
    to_beat: int | None = None  # the total of the attack that is replied to
    roll: RollPrompt | None = None


class SideChance(NamedTuple):
    side: str
    side_number: int
    start: float  # the shares of the sides before it
    share: float  # from 0 to 1
    percent: str  # "54%", or "~55%"


class WinChances(NamedTuple):
    """These are exact and for best play in a duel. Otherwise they are estimates, with everyone smart."""

    chances: tuple[SideChance, ...]  # none until they are worked out
    history: tuple[tuple[int, float], ...]  # the round and the first side's chance, after each move
    basis: str  # "with best play", or "from 100 simulated fights"
    solving: bool  # `chances` is still that of an earlier moment
    note: str  # why there is no figure


class HintButton(NamedTuple):
    name: str
    line: str  # post it as a typed line
    percent: str  # the chance to win: "54%", or "about 54%"
    why: str
    close: bool  # it is one of several that are too close to call


class HintPanel(NamedTuple):
    """The route `hint` asks for this. It lasts as long as the question."""

    hints: tuple[HintButton, ...] = ()  # the best first
    thinking: bool = False
    note: str = ""


class SeatRow(NamedTuple):
    fighter: int | None  # None for the shared screen
    name: str
    link: str | None  # None until it is given out, with the route `seat`
    qr: str | None  # the address of an SVG image of the link
    connected: bool


class SideRow(NamedTuple):
    name: str
    number: int
    tactic: str | None  # if the program plays it
    members: tuple[NamedFighter, ...]


class DialogOptions(NamedTuple):
    """The game master's dialogs offer these. Few answers change them, so they are seldom rendered again."""

    everyone: tuple[NamedFighter, ...]  # in listed order
    sides: tuple[SideRow, ...]
    tactics: tuple[str, ...]
    seats: tuple[SeatRow, ...]  # the shared screen comes last
    lan: bool  # phones can reach this server
    conditions: SelectOptions  # for `set`
    timed: tuple[str, ...]  # those of them that may last for some rounds
    saves: SelectOptions
    has_dc: bool
    holds: SelectOptions  # for `move` in `set`
    modified: SelectOptions  # for `to` in `modifier`
    purposes: SelectOptions  # for `reroll`
    commands: SelectOptions  # what a typed line may say: the usage, and what it does
    saved_as: str  # for `hiptoss resume`


class MasterCard(NamedTuple):
    """This part of a fighter's card is for the game master alone."""

    notes: tuple[str, ...]
    clearable: tuple[str, ...]  # conditions, labels and modifiers, as `clear` takes them
    hidden: bool


class MasterPanel(NamedTuple):
    can_undo: bool
    can_redo: bool
    forms: DialogOptions
    cards: dict[int, MasterCard]
    paused: str | None  # why the program leaves its question open
    notices: tuple[str, ...]  # a mended journal, a doubtful sheet, a write that failed
    reopening: str  # once the fight is over: what would open it again
    scenario: str  # once the fight is over: everyone with his wounds, as TOML


class FightView(NamedTuple):
    role: Literal["master", "seat", "screen"]
    base: str  # this viewer's page, under which are all of his routes
    asked: str  # the id of the pending question, which every answer names
    title: str
    heading: str  # "Round 2: Mei's turn"
    dice: Literal["rolled", "typed"]
    revealed: bool  # players see every number
    absence: str  # why a seat's fighter is not in the fight
    me: NamedFighter | None  # a seat's fighter
    cards: tuple[FighterCard, ...]  # in turn order
    mat: Mat
    question: QuestionPanel | None  # None too while it is for somebody whom this viewer must not know of
    delaying: tuple[NamedFighter, ...]  # whom this viewer may bring back
    ending: str | None  # in place of a question
    log: dict[int, tuple[LogLine, ...]]  # the latest lines, by how many come before; the route `log` has all
    latest: str  # the last line that tells of more than the turn
    exchange: str  # the last move and what came of it, as text for a chat
    chances: WinChances | None  # for the game master, and for all once he reveals
    advice: HintPanel | None  # for the game master
    panel: MasterPanel | None  # for the game master

    @property
    def tab_title(self) -> str:
        return " · ".join([self.me.name, self.title, "hiptoss"] if self.me else [self.title, "hiptoss"])
