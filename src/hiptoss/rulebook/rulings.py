"""Gaps in the two texts, and how hiptoss closes each."""

DEFAULTS: dict[str, str | int] = {
    "reply-timing": "after-roll",
    "reply-target": "attack-total",
    "replies-per-round": "unlimited",
    "counter-choice": "same-family",
    "firemans-bonus": "damage",
    "hold-rounds": 3,
    "prone-ends": "next-turn",
    "after-counter": "grapple-ends",
    "feat-types": "family",
    "criticals": "confirm",
    "size": "on",
    "first-escape": "next-round",
    "penalties": "once-per-source",
    "held-ac": 0,
}
