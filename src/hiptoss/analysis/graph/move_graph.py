"""This module walks the machine through single moves. A move goes the same way under any turn order."""

from collections.abc import Hashable
from operator import truediv
from typing import NamedTuple

from msgspec import Struct

from hiptoss.analysis import tactics
from hiptoss.analysis.chance_trees import Budget, ChanceTree, Leaf, chance_tree
from hiptoss.analysis.job import Job, Use
from hiptoss.core.dice import Distribution
from hiptoss.core.errors import TooLargeError
from hiptoss.core.machine import Action, BetweenMoves, Log, MoveChoice, Outcome, Position, ReplyChoice, Scene

NOBODY = -1

# Applying an outcome to a board costs about this many steps inside a scene, and one for each fighter.
STEPS_TO_APPLY = 6
_MAX_SCENES = 300


class Option(NamedTuple):
    use: Use | None
    terms: tuple[tuple[int, float], ...]  # which of a node's children, and the chance


class NodeTemplate(NamedTuple):
    """This is a scene's arithmetic, shared by all nodes that play it: by chance a branch, then an option."""

    chooser: int  # NOBODY where each branch has one option
    branches: tuple[tuple[float, tuple[Option, ...]], ...]


PASS_THROUGH = 0  # the template of a node that just leads to its one child


class SceneNode(Struct, frozen=True, gc=False):
    template: int
    children: tuple[int, ...]
    begins_round: bool = False
    is_goal: bool = False


class DamageNode(Struct, frozen=True, gc=False):
    victim: int
    distribution: int
    children: tuple[int, ...]  # if he stays in the fight, and if he is out


class MoveEnd(Struct, frozen=True):
    board: Hashable
    is_goal: bool  # whether the move has led to what `until` asks


class _Exit(Struct, eq=False):
    """An exit is an outcome, or damage with the exits for a victim who is hurt and who is out.

    Equal exits are one object, which is much cheaper to look up than its parts.
    """

    outcome: Outcome | None
    victim: int = NOBODY
    distribution: int = 0
    results: tuple["_Exit", ...] = ()


class MoveGraph:
    """This holds the nodes from the start of each move to its end. Nodes that would do the same are one."""

    def __init__(self, job: Job, budget: Budget) -> None:
        self.nodes: list[SceneNode | DamageNode | MoveEnd] = []
        self.templates = {NodeTemplate(NOBODY, ((1.0, (Option(None, ((0, 1.0),)),)),)): PASS_THROUGH}
        self.distributions: dict[tuple[Distribution, bool], int] = {}  # each with whether it is critical
        self._job = job
        self._standing = job.standing
        self._budget = budget
        self._numbers: dict[SceneNode | DamageNode | MoveEnd, int] = {}
        self._starts: dict[Position, SceneNode] = {}
        self._scenes: dict[Scene, tuple[int, list[_Exit]]] = {}
        self._exits: dict[Hashable, _Exit] = {}
        self._after_exits: dict[Hashable, dict[_Exit, int]] = {}  # for each board, the node after each exit

    def start(self, position: Position) -> SceneNode:
        """Returns the first node of a move, given a position with no turn order."""
        if (node := self._starts.get(position)) is None:
            node = self._starts[position] = self._node(position)
        return node

    def _number(self, node: SceneNode | DamageNode | MoveEnd) -> int:
        number = self._numbers.setdefault(node, len(self.nodes))
        if number == len(self.nodes):
            self.nodes.append(node)
        return number

    def _node(self, position: Position) -> SceneNode:
        board, scene = position
        if (known := self._scenes.get(scene)) is None:
            if isinstance(question := scene.ask(), MoveChoice):
                return self._choice(position, question)
            known = self._scenes[scene] = self._template(position)
        template, exits = known
        nodes = self._after_exits.setdefault(board, {})
        for way_out in exits:
            if way_out not in nodes:
                nodes[way_out] = self._follow(board, way_out, nodes)
        return SceneNode(template, tuple(map(nodes.__getitem__, exits)))

    def _follow(self, board: Hashable, way_out: _Exit, nodes: dict[_Exit, int]) -> int:
        if way_out.outcome is not None:
            return self._apply(board, way_out.outcome)
        for each in way_out.results:
            if each not in nodes:
                nodes[each] = self._follow(board, each, nodes)
        children = tuple(map(nodes.__getitem__, way_out.results))
        return self._number(DamageNode(way_out.victim, way_out.distribution, children))

    def _choice(self, position: Position, question: MoveChoice) -> SceneNode:
        picked = self._picks(position, question.fighter)
        actions = [pick for pick, _ in picked] if picked else tactics.tries(question)
        children, options = [], []
        for at, action in enumerate(actions):
            outcome = position.scene.answer(action, [])
            assert isinstance(action, Action)
            assert isinstance(outcome, Outcome)
            children.append(self._apply(position.board, outcome))
            options.append(Option(Use.of(question.fighter, action), ((at, 1.0),)))
        if picked:
            branches = tuple((chance, (option,)) for (_, chance), option in zip(picked, options, strict=True))
            template = NodeTemplate(NOBODY, branches)
        else:
            template = NodeTemplate(question.fighter, ((1.0, tuple(options)),))
        return SceneNode(self.templates.setdefault(template, len(self.templates)), tuple(children))

    def _picks(self, position: Position, fighter: int) -> tactics.Picks | None:
        """Returns None for a fighter who plays his best: that is for the solver to find."""
        tactic = self._job.tactics[fighter]
        assert isinstance(tactic, str)
        return None if tactic == tactics.BEST else tactics.picks(self._job.machine, tactic, position)

    def _template(self, position: Position) -> tuple[int, list[_Exit]]:
        walked = _walked(position.scene, self._budget)
        if set(self._job.tactics) != {tactics.BEST}:
            template, leaves = self._under_tactics(position, walked.tree)
        else:
            walked.under_best = walked.under_best or self._under_tactics(position, walked.tree)
            template, leaves = walked.under_best
        return self.templates.setdefault(template, len(self.templates)), list(map(self._exit, leaves))

    def _under_tactics(self, position: Position, tree: ChanceTree[float]) -> tuple[NodeTemplate, list[Leaf]]:
        """Returns a scene's template, with the replies of a fixed tactic made into chance, and its leaves."""
        used: dict[int, int] = {}  # only the leaves that the tactics can reach are followed

        def option(use: Use | None, leaves: dict[int, float]) -> Option:
            return Option(
                use, tuple([(used.setdefault(at, len(used)), chance) for at, chance in leaves.items()])
            )

        chooser, branches = NOBODY, []
        settled: dict[Use | None, dict[int, float]] = {}
        for chance, choice, options in tree.branches:
            question = choice and choice.ask()
            if not (choice and isinstance(question, ReplyChoice)):
                settled[None] = options[""]
                continue
            uses = {reply: Use.of(question.fighter, reply) for reply in options}
            if picked := self._picks(Position(position.board, choice), question.fighter):
                for reply, share in picked:
                    merged = settled.setdefault(uses[str(reply)], {})
                    for at, later in options[str(reply)].items():
                        merged[at] = merged.get(at, 0.0) + chance * share * later
            else:
                chooser = question.fighter
                branches.append((chance, tuple([option(uses[reply], options[reply]) for reply in options])))
        for use, leaves in settled.items():
            whole = sum(leaves.values())
            branches.append((whole, (option(use, {at: chance / whole for at, chance in leaves.items()}),)))
        return NodeTemplate(chooser, tuple(branches)), [tree.leaves[at] for at in used]

    def _exit(self, leaf: Leaf) -> _Exit:
        machine = self._job.machine
        if leaf.healing:
            why = machine.why_health_rises() or f"{machine.names[leaf.healing.fighter]} is healed"
            raise TooLargeError(f"hit points can rise in this fight ({why})")
        if leaf.damage and leaf.if_out and leaf.damage.victim not in self._standing:  # by the game master
            return self._plain_exit(leaf.if_out)
        can_hurt = leaf.amounts.lowest or leaf.amounts.weights[1:]  # defenses may stop all of it
        if not (leaf.damage and leaf.if_out and can_hurt):
            return self._plain_exit(leaf.outcome)
        dealt = leaf.amounts, leaf.damage.critical and machine.health.pools > 1
        distribution = self.distributions.setdefault(dealt, len(self.distributions))
        parts = (
            leaf.damage.victim,
            distribution,
            (self._plain_exit(leaf.outcome), self._plain_exit(leaf.if_out)),
        )
        return self._exits.setdefault(parts, _Exit(None, *parts))

    def _plain_exit(self, outcome: Outcome) -> _Exit:
        return self._exits.setdefault(outcome, _Exit(outcome))

    def _apply(self, board: Hashable, outcome: Outcome) -> int:
        job, log = self._job, Log()
        self._budget.spend(STEPS_TO_APPLY + len(job.healths))
        applied = job.machine.apply(board, outcome, log)
        if isinstance(applied, BetweenMoves):
            return self._number(
                MoveEnd(applied.board, bool(job.until and job.until.met(job.machine, applied.board, log)))
            )
        return self._number(self._node(applied))


class _WalkedScene(Struct):
    tree: ChanceTree[float]
    steps: int
    under_best: tuple[NodeTemplate, list[Leaf]] | None = None


_scenes: dict[Scene, _WalkedScene] = {}


def _walked(scene: Scene, budget: Budget) -> _WalkedScene:
    """Walks a scene once in a process, as the variants of a fight share most. It costs the same each time."""
    if (known := _scenes.get(scene)) is None:
        if len(_scenes) >= _MAX_SCENES:
            _scenes.clear()
        own = Budget(budget.steps - budget.spent)
        known = _scenes[scene] = _WalkedScene(chance_tree(scene, truediv, own), own.spent)
    budget.spend(known.steps)
    return known
