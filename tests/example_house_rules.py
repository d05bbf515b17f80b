"""The house-rule file that the manual prints, and a small duel under it."""

import re
from pathlib import Path

PAGE = (Path(__file__).parents[1] / "docs" / "house-rules.md").read_text(encoding="utf-8")
DOJO = re.search(r"```toml\n(.*?)```", PAGE, re.DOTALL)[1]
DUEL = """
rules = "dojo.toml"
start = { order = ["Ana", "Bo"] }
fighters = [
    { name = "Ana", hp = 6, ac = 10, base_attack = 4, str = 14, feats = "Martial Artist" },
    { name = "Bo", hp = 6, ac = 10, base_attack = 4, str = 14, feats = "Martial Artist" },
]
"""
