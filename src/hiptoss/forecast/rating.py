"""A rating says how hard a fight is for one side, from simulated fights in which everyone plays `smart`."""

import operator
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import asdict, dataclass
from typing import Any

from hiptoss.analysis.job import Job
from hiptoss.analysis.simulator.sample import Sample
from hiptoss.analysis.simulator.simulate import stepped_samples
from hiptoss.analysis.tactics import SMART
from hiptoss.core.errors import JobError
from hiptoss.core.limits import MAX_FIGHTERS
from hiptoss.core.machine import FightOver
from hiptoss.forecast.query import MAX_FIGHTS, MAX_WORKERS, FightLike, starting_point, within
from hiptoss.forecast.report import Section, as_html, as_text, fight_count, percent, percent_range
from hiptoss.sheets import Scenario
from hiptoss.sheets.fighter import group_members
from hiptoss.table.advice.hints import interval
from hiptoss.table.advice.jobs import job_of
from hiptoss.table.display.views import ignored
from hiptoss.table.fight import ScenarioLike, as_scenario
from hiptoss.table.parser import name_lookup
from hiptoss.table.state import State

MAX_ROUNDS = 100  # a fight still open after this many is a stalemate
PRECISION = 0.03
USUAL_FIGHTS = 1070  # enough for any chance to be that precise, 95 times in 100
FEWEST_FIGHTS = 20
_MAX_EFFORT = USUAL_FIGHTS * 12**2  # of all fights together, so that more than 12 fighters play fewer
_FIGHTS_FOR_A_COUNT = 200
_CHANCES = {"win": "They win", "anyone_out": "One of them drops", "anyone_dead": "One of them dies"}


@dataclass(frozen=True, repr=False)
class Rating:
    """The figures are chances, but for the mean share of the party's hit points lost, and the mean rounds."""

    party: str
    fights: int
    win: float
    stalemate: float  # nobody wins
    anyone_out: float  # at any time, even if he is healed later
    anyone_dead: float
    hp_lost: float
    rounds: float
    ignored: tuple[str, ...]  # what the sheets note, and the rules do not play
    cautions: tuple[str, ...]  # how else these figures may mislead
    seed: int

    @property
    def intervals(self) -> dict[str, tuple[float, float]]:
        """Returns the 95% interval of each of the three chances."""
        return {key: interval(getattr(self, key), self.fights) for key in _CHANCES}

    @property
    def verdict(self) -> str:
        """Says in a few words how hard the fight is."""
        if self.stalemate > max(self.win, 1 - self.win - self.stalemate):
            return "a likely stalemate"
        if self.win + self.stalemate < 0.1:
            return "an almost certain defeat"
        if self.win < 0.35:
            return "a likely defeat"
        if self.win < 0.65:
            return "an even fight"
        if self.win < 0.85:
            return "a likely win, with a real risk of defeat"
        if self.anyone_dead >= 0.2:
            return "a likely win, but a deadly one"
        if self.anyone_out >= 0.4 or self.win < 0.95:
            return "a hard win"
        return "a win at some cost" if self.anyone_out >= 0.1 or self.hp_lost >= 0.25 else "an easy win"

    def to_dict(self) -> dict[str, Any]:
        """Returns what `hiptoss rate --json` prints."""
        intervals = {key: list(bounds) for key, bounds in self.intervals.items()}
        lists = {"ignored": list(self.ignored), "cautions": list(self.cautions)}
        return asdict(self) | lists | {"intervals": intervals, "verdict": self.verdict}

    def __repr__(self) -> str:
        return "\n\n".join(map(as_text, rating_sections(self)))

    def _repr_html_(self) -> str:
        return "".join(map(as_html, rating_sections(self)))


def rating_sections(rating: Rating) -> list[Section]:
    chances = {words: getattr(rating, key) for key, words in _CHANCES.items()}
    if rating.stalemate:
        chances[f"Nobody wins in {MAX_ROUNDS} rounds"] = rating.stalemate
    rows = [(words, percent(share), percent_range(share, rating.fights)) for words, share in chances.items()]
    note = (
        f"On average it lasts {rating.rounds:.1f} rounds, and costs them {rating.hp_lost:.0%} of their hit "
        f"points. This is from {fight_count(rating.fights)} with everyone playing smart (seed {rating.seed})."
    )
    title, headings = f"For {rating.party} this is {rating.verdict}", ("", "Chance", "95% interval")
    sections = [Section(title, headings, rows, note=" ".join([note, *rating.cautions]))]
    if rating.ignored:
        sections.append(Section("These notes were not played", (), [(line,) for line in rating.ignored]))
    return sections


def rate(
    fight: FightLike,
    party: str | None = None,
    *,
    fights: int | None = None,
    seed: int = 0,
    workers: int | None = None,
    progress: Callable[[float], None] | None = None,
) -> Rating:
    """Says how hard a fight is for one side, which by default is the first."""
    state = starting_point(fight)
    most = fights or _usual_fights(state)
    with closing(ratings(state, party, fights=fights, seed=seed, workers=workers)) as sharper:
        for rating in sharper:
            if progress:
                progress(rating.fights / most)
    return rating


def ratings(
    fight: FightLike,
    party: str | None = None,
    *,
    fights: int | None = None,
    seed: int = 0,
    workers: int | None = None,
) -> Generator[Rating, None, None]:
    """Yields ratings from more and more fights. With no number given, it stops when they are precise."""
    state, seed = starting_point(fight), operator.index(seed)
    if isinstance(state.question, FightOver):
        raise JobError("this fight is over, so there is nothing to rate: it needs two sides that can fight")
    side, left_out = _party(state, party), tuple(ignored(state))
    job = job_of(state, [SMART] * len(state.healths))._replace(last_round=state.round - 1 + MAX_ROUNDS)
    most = within("fights", fights, MAX_FIGHTS) or _usual_fights(state)
    with closing(stepped_samples(job, most, seed, within("workers", workers, MAX_WORKERS))) as samples:
        for sample in samples:
            rating = _rating(state, job, side, sample, left_out, seed)
            yield rating
            if fights is None and _is_precise(rating):
                return


def _party(state: State, name: str | None) -> str:
    return state.rules.sides[state.present[0]] if name is None else name_lookup.side_named(state, name)


def _usual_fights(state: State) -> int:
    return max(FEWEST_FIGHTS, min(USUAL_FIGHTS, _MAX_EFFORT // job_of(state).effort))


def _is_precise(rating: Rating) -> bool:
    return all(
        abs(bound - getattr(rating, key)) <= PRECISION
        for key, bounds in rating.intervals.items()
        for bound in bounds
    )


def _rating(
    state: State, job: Job, side: str, sample: Sample, left_out: tuple[str, ...], seed: int
) -> Rating:
    fights, endurances = sample.fights, job.endurances
    members = [fighter for fighter in job.standing if job.machine.sides[fighter] == side]
    lost, had = sum(sample.lost[each] for each in members), sum(endurances[each] for each in members)
    wins, decided = sample.wins(side), sum(map(sample.wins, set(job.machine.sides)))
    return Rating(
        party=side,
        fights=fights,
        win=wins / fights,
        stalemate=(fights - decided) / fights,
        anyone_out=sample.anyone_out[side] / fights,
        anyone_dead=sample.anyone_dead[side] / fights,
        hp_lost=max(0, lost) / max(1, had) / fights,
        rounds=sum(rounds * count for rounds, count in sample.lengths.items()) / fights,
        ignored=left_out,
        cautions=tuple(_cautions(state, defeat=(decided - wins) / fights)),
        seed=seed,
    )


def _cautions(state: State, defeat: float) -> Iterator[str]:
    sheets = [state.rules.all_stats[fighter].sheet for fighter in state.present]
    if defeat >= 0.1:
        yield "Nobody strikes the fallen, so a defeat may cost more lives than this shows."
    if any(sheet.morale is not None for sheet in sheets):
        yield "Morale is checked, but nobody aims to break it."
    if any(sheet.regeneration for sheet in sheets):
        yield "Regeneration works, but nobody picks a weapon or a spell to stop it."


def even_counts(
    fight: ScenarioLike, name: str, party: str | None = None, *, seed: int = 0, workers: int | None = None
) -> Iterator[tuple[int, float]]:
    """Searches for the `count` of one entry that brings the party's chance nearest to a half.

    It doubles and then bisects, and yields the nearest count so far with the party's chance.
    """
    scenario = as_scenario(fight)
    labels = {at: (each.name,) for at, each in enumerate(scenario.fighters)}
    sheet = scenario.fighters[name_lookup.pick(name, labels, "fighter")]
    state = starting_point(scenario)
    party = _party(state, party)
    helps = state.rules.sides[state.rules.names.index(group_members(sheet)[0].name)] == party
    most = MAX_FIGHTERS - len(state.healths) + (sheet.count or 1)

    def chance(count: int) -> float:
        sheets = [each.edited({"count": count}) if each is sheet else each for each in scenario.fighters]
        # A starting position names the members of a group, so it cannot be kept.
        written = scenario.to_dict() | {"fighters": [each.to_dict() for each in sheets], "start": {}}
        trial = starting_point(Scenario.from_dict(written))
        fights = min(_FIGHTS_FOR_A_COUNT, _usual_fights(trial))
        with closing(ratings(trial, party, fights=fights, seed=seed, workers=workers)) as sharper:
            for rating in sharper:
                low, high = rating.intervals["win"]
                if rating.fights >= FEWEST_FIGHTS and not low <= 0.5 <= high:
                    break  # it is plainly not even
        return rating.win

    wins: dict[int, float] = {}
    too_few, enough, count = 0, most + 1, sheet.count or 1
    while enough - too_few > 1:
        wins[count] = chance(count)
        if (wins[count] >= 0.5) if helps else (wins[count] <= 0.5):
            enough = count
        else:
            too_few = count
        nearest = min(wins.keys() & {too_few, enough}, key=lambda each: (abs(wins[each] - 0.5), each))
        yield nearest, wins[nearest]
        count = min(most, 2 * count) if enough > most else (too_few + enough) // 2
