"""These are the arrays that describe a fight to the kernels."""

from typing import NamedTuple

from hiptoss.analysis.kernels.arrays import Floats, Ints

SCENE, DAMAGE, ENDING = range(3)  # the kinds of node
HURT, OUT = range(2)  # the children of a damage node; an amount of 0 leads to the first
NO_LOOP, LOOP, ENDLESS_LOOP = range(3)  # an endless loop is one that some choices keep up for ever


class Graph(NamedTuple):
    """This is a state graph in compressed sparse rows: item `i` owns `first_x[i]` up to `first_x[i + 1]`.

    Nodes are numbered so that, damage aside, a node leads only to lower ones or within its component.
    """

    nodes: int
    # By node.
    kind: Ints
    subject: Ints  # its template, its distribution of damage, or its ending
    fighter: Ints  # who chooses or takes the damage, or -1
    component: Ints
    is_decision: Ints
    begins_round: Ints
    is_goal: Ints  # whether the fight has got to what `until` asks
    first_child: Ints
    children: Ints
    # By strongly connected component.
    first_node: Ints
    loop: Ints
    pivot: Ints  # in a loop with no choice: the one node that a sweep reads before it writes; or -1
    pivot_visits: Floats  # how often the fight is there before it leaves the loop
    # By template, branch, option and term.
    first_branch: Ints
    branch_chance: Floats
    first_option: Ints
    first_term: Ints
    term_child: Ints
    term_chance: Floats
    # By distribution of damage.
    unhurt_chance: Floats


class DamageTables(NamedTuple):
    """These tables say what damage does to a fighter's health index, which is 0 once he is out."""

    fighters: int
    # By distribution, then by amount from 0.
    first_amount: Ints
    chance: Floats
    at_least: Floats
    # With one pool of points there are no columns, and an amount comes straight off the index.
    columns: int
    first_column: Ints  # by distribution
    first_row: Ints  # by fighter; each of his indices has a row
    next_index: Ints  # by row and column
    endurance: Ints  # by row


def index_after(damage: DamageTables, fighter: int, index: int, column: int) -> int:
    """Returns the health index after some damage. The column is the amount plus its `first_column`."""
    if damage.columns == 0:
        return max(0, index - column)
    return int(damage.next_index[(damage.first_row[fighter] + index) * damage.columns + column])
