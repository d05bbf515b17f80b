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
from hiptoss.forecast.query import MAX_FIGHTS, MAX_WORKERS, starting_point, within
from hiptoss.forecast.report import Section, as_html, as_text, percent
from hiptoss.sheets import Scenario
from hiptoss.sheets.fighter import group_members
from hiptoss.table.advice.hints import interval
from hiptoss.table.advice.jobs import job_of
from hiptoss.table.display.views import ignored
from hiptoss.table.fight import Fight, ScenarioLike, as_scenario
from hiptoss.table.parser import name_lookup
from hiptoss.table.state import State

USUAL_FIGHTS = 1070  # enough for any chance to be within 3 points, 95 times in 100
_MAX_ROUNDS = 100  # a fight still open after this many is not won
_FIGHTS_FOR_A_COUNT = 200
_FEWEST_FOR_A_COUNT = 25  # after which a count that is plainly not even gets no more
_CHANCES = {"win": "They win", "anyone_out": "One of them drops", "anyone_dead": "One of them dies"}


@dataclass(frozen=True, repr=False)
class Rating:
    """The figures are chances, but for the mean share of the party's hit points lost, and the mean rounds."""

    party: str
    fights: int
    win: float
    anyone_out: float  # at any time, even if he is healed later
    anyone_dead: float
    hp_lost: float
    rounds: float
    ignored: tuple[str, ...]  # what the sheets note, and the rules do not play
    seed: int

    @property
    def intervals(self) -> dict[str, tuple[float, float]]:
        """Returns the 95% interval of each of the three chances."""
        return {key: interval(getattr(self, key), self.fights) for key in _CHANCES}

    @property
    def verdict(self) -> str:
        """Says in a few words how hard the fight is."""
        if self.win < 0.85:
            odds = "a likely win, with a real risk of defeat" if self.win >= 0.65 else "an even fight"
            return (
                odds
                if self.win >= 0.35
                else "a likely defeat"
                if self.win >= 0.1
                else "an almost certain defeat"
            )
        if self.anyone_dead >= 0.2:
            return "a likely win, but a deadly one"
        if self.anyone_out >= 0.4 or self.win < 0.95:
            return "a hard win"
        return "a win at some cost" if self.anyone_out >= 0.1 or self.hp_lost >= 0.25 else "an easy win"

    def to_dict(self) -> dict[str, Any]:
        """Returns what `hiptoss rate --json` prints."""
        intervals = {key: list(bounds) for key, bounds in self.intervals.items()}
        return asdict(self) | {"ignored": list(self.ignored), "intervals": intervals, "verdict": self.verdict}

    def __repr__(self) -> str:
        return "\n\n".join(map(as_text, rating_sections(self)))

    def _repr_html_(self) -> str:
        return "".join(map(as_html, rating_sections(self)))


def rating_sections(rating: Rating) -> list[Section]:
    rows = [
        (words, percent(getattr(rating, key)), " to ".join(map(percent, rating.intervals[key])))
        for key, words in _CHANCES.items()
    ]
    note = (
        f"It lasts {rating.rounds:.1f} rounds, and costs them {rating.hp_lost:.0%} of their hit points, on "
        f"average. This is from {rating.fights:,} fight{'s' * (rating.fights > 1)} with everyone "
        f"playing smart (seed {rating.seed})."
    )
    title = f"For {rating.party} this is {rating.verdict}"
    sections = [Section(title, ("", "Chance", "95% interval"), rows, note=note)]
    left_out = [(line,) for line in rating.ignored]
    return sections + [Section("These notes were not played", (), left_out)] * bool(left_out)


def rate(
    fight: ScenarioLike | Fight,
    party: str | None = None,
    *,
    fights: int | None = None,
    seed: int = 0,
    workers: int | None = None,
    progress: Callable[[float], None] | None = None,
) -> Rating:
    """Says how hard a fight is for one side, which by default is the first."""
    return rate_from(starting_point(fight), party, fights, seed, workers, progress)


def rate_from(
    state: State,
    party: str | None,
    fights: int | None,
    seed: int,
    workers: int | None,
    progress: Callable[[float], None] | None = None,
) -> Rating:
    with closing(_ratings(state, party, fights, seed, workers)) as sharper:
        for rating in sharper:
            if progress:
                progress(rating.fights / (fights or USUAL_FIGHTS))
    return rating


def ratings(
    fight: ScenarioLike | Fight,
    party: str | None = None,
    *,
    fights: int | None = None,
    seed: int = 0,
    workers: int | None = None,
) -> Generator[Rating, None, None]:
    """Yields ratings from more and more fights. The last is what `rate` returns."""
    return _ratings(starting_point(fight), party, fights, seed, workers)


def _ratings(
    state: State, party: str | None, fights: int | None, seed: int, workers: int | None
) -> Generator[Rating, None, None]:
    if isinstance(state.question, FightOver):
        raise JobError("this fight is over, so there is nothing to rate: it needs two sides that can fight")
    side = state.rules.sides[state.present[0]] if party is None else name_lookup.side_named(state, party)
    job = job_of(state, [SMART] * len(state.healths))._replace(last_round=state.round - 1 + _MAX_ROUNDS)
    fights = within("fights", fights, MAX_FIGHTS) or USUAL_FIGHTS
    seed, left_out = operator.index(seed), tuple(ignored(state))
    with closing(stepped_samples(job, fights, seed, within("workers", workers, MAX_WORKERS))) as samples:
        yield from (_rating(job, side, sample, left_out, seed) for sample in samples)


def _rating(job: Job, side: str, sample: Sample, left_out: tuple[str, ...], seed: int) -> Rating:
    fights = sample.endings.total()
    members = [fighter for fighter in job.standing if job.machine.sides[fighter] == side]
    lost, had = sum(sample.lost[each] for each in members), sum(job.endurances[each] for each in members)
    return Rating(
        party=side,
        fights=fights,
        win=sample.wins(side) / fights,
        anyone_out=sample.anyone_out[side] / fights,
        anyone_dead=sample.anyone_dead[side] / fights,
        hp_lost=max(0, lost) / max(1, had) / fights,
        rounds=sum(rounds * count for rounds, count in sample.lengths.items()) / fights,
        ignored=left_out,
        seed=seed,
    )


def even_count(
    fight: ScenarioLike, name: str, party: str | None = None, *, seed: int = 0, workers: int | None = None
) -> int:
    """Returns the `count` of one entry that brings the party's chance nearest to a half."""
    *_, (count, _) = even_counts(fight, name, party, seed=seed, workers=workers)
    return count


def even_counts(
    fight: ScenarioLike, name: str, party: str | None = None, *, seed: int = 0, workers: int | None = None
) -> Iterator[tuple[int, float]]:
    """Searches by doubling and bisection, and yields the nearest count so far with the party's chance."""
    scenario = as_scenario(fight)
    labels = {at: (each.name,) for at, each in enumerate(scenario.fighters)}
    entry = name_lookup.pick(name, labels, "fighter")
    state = starting_point(scenario)
    party = state.rules.sides[0] if party is None else name_lookup.side_named(state, party)
    sheet = scenario.fighters[entry]
    helps = state.rules.sides[state.rules.names.index(group_members(sheet)[0].name)] == party
    most = MAX_FIGHTERS - len(state.healths) + (sheet.count or 1)

    def chance(count: int) -> float:
        sheets = [each.edited({"count": count}) if each is sheet else each for each in scenario.fighters]
        # A starting position names the members of a group, so it cannot be kept.
        written = scenario.to_dict() | {"fighters": [each.to_dict() for each in sheets], "start": {}}
        trial = Scenario.from_dict(written)
        with closing(
            ratings(trial, party, fights=_FIGHTS_FOR_A_COUNT, seed=seed, workers=workers)
        ) as sharper:
            for rating in sharper:
                low, high = rating.intervals["win"]
                if rating.fights >= _FEWEST_FOR_A_COUNT and not low <= 0.5 <= high:
                    break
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
