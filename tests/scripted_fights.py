"""Plays tiny real fights with every die scripted.

A plain fighter has 100 hit points, AC 15 and no bonuses, so his punch needs a 15. An artist has the least
that Martial Artist asks for, base attack +1 and Str 14: he adds 3 to his rolls and 2 to his 1d6 of damage.
"""

from bisect import bisect_left

import hiptoss
from hiptoss.table.fight import state_of

SWORD = {"name": "sword", "damage": "1d8"}
DAGGER = {"name": "dagger", "damage": "1d4", "light": True}
GRAPPLING = [["Ana", "Bo"]]


def plain(name, **keys):
    return {"name": name, "hp": 100, "ac": 15} | keys


def artist(name, *feats, **keys):
    return plain(name, base_attack=1, str=14, feats=["Martial Artist", *feats]) | keys


def scenario(*fighters, rules="martial-arts", rulings=None, house_rules=None, **start):
    changes = {"rulings": rulings or {}, "house_rules": house_rules or {}}
    return hiptoss.Scenario.from_dict({"rules": rules, "fighters": list(fighters), "start": start} | changes)


class ScriptedFight:
    """A fight in listed order, unless `initiative` is to be rolled. Other keywords go to `scenario`."""

    def __init__(self, *fighters, rules="martial-arts", initiative=False, **start):
        if not initiative:
            start.setdefault("order", [fighter["name"] for fighter in fighters])
        self.fight = hiptoss.Fight(scenario(*fighters, rules=rules, **start), dice="typed")
        self._fresh = {fighter["name"]: fighter["hp"] for fighter in fighters}

    def play(self, *answers):
        """Numbers are dice and text is a move or a reply. Either one out of place fails the test."""
        for answer in answers:
            rolling = self.fight.question.kind == "roll"
            assert rolling == isinstance(answer, int), f"{answer!r} does not answer {self.asks}"
            self.fight.answer(answer)
        return self

    def asked(self, *answers):
        """Plays the answers, and returns the question that each one met."""
        questions = []
        for answer in answers:
            questions.append(self.asks)
            self.play(answer)
        return questions

    @property
    def asks(self):
        """Like `Ana: move`, `Bo: reply` or `Ana: 1d6`. None after the end."""
        question = self.fight.question
        return question and f"{question.fighter}: {question.dice or question.kind}"

    @property
    def options(self):
        return set(self.fight.to_dict()["prompt"]["options"])

    def lost(self, name):
        return self._fresh[name] - self.fight.fighters[name].hp

    def hp(self, name):
        """His hit points, which unlike those that are shown go below 0."""
        state = state_of(self.fight)
        return state.healths[state.rules.names.index(name)].hp

    def conditions(self, name):
        return set(self.fight.fighters[name].conditions)

    def told(self, *answers):
        """Plays the answers, and returns the lines that they add to the log."""
        before = len(self.fight.log())
        return self.play(*answers).fight.log()[before:]

    def turns(self, count):
        """Ends that many turns, and returns whose they were."""
        return [question.partition(":")[0] for question in self.asked(*["end"] * count)]

    def refusal(self, answer):
        """Says why the answer is refused, if it is. The fight stays as it is."""
        try:
            self.fight.answer(answer)
        except hiptoss.IllegalAnswerError as error:
            return str(error)
        self.fight.undo()
        return None

    def refuses(self, answer):
        return self.refusal(answer) is not None

    def needs(self):
        """The least face of the pending d20 that turns out otherwise than a 1. The fight stays as it is."""
        assert self.asks.endswith(": 1d20"), self.asks
        failure, faces = self._sequel(1), range(2, 21)
        return faces[bisect_left(faces, True, key=lambda face: self._sequel(face) != failure)]

    def _sequel(self, face):
        """Where the fight stands after this face, and after each of the next two rolls at their lowest."""
        seen = []
        while len(seen) < 3 and (question := self.fight.question) and question.kind == "roll":
            self.fight.answer(int(question.dice.split("d")[0]) if seen else face)
            seen.append(self.fight.to_dict())
        for _ in seen:
            self.fight.undo()
        return seen


def d20(*fighters, **start):
    return ScriptedFight(*fighters, rules="d20", **start)


def old_school(*fighters, **start):
    return ScriptedFight(*fighters, rules="group-grapple", **start)


def clinch(ana=None, bo=None, *others, **start):
    """Ana, an artist unless given, is up and in a grapple with Bo, who is plain unless given."""
    return ScriptedFight(ana or artist("Ana"), bo or plain("Bo"), *others, grappling=GRAPPLING, **start)


def holding(move, count, **keys):
    """Ana's hold, for `[start]`."""
    return {"holder": "Ana", "move": move, "count": count} | keys
