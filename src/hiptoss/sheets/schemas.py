"""Makes JSON Schemas for editors from the models. They know the usual spellings; the readers know more."""

import json
from typing import Any, get_args

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema

from hiptoss.rulebook import BUILTIN, Block, Counter, Family, Feat, Move, Rulebook
from hiptoss.rulebook.effects import D20_SAVES, OLD_SCHOOL_SAVES, Effect, StandingModifier
from hiptoss.rulebook.merge import ANYONE
from hiptoss.rulebook.model import ConditionRow
from hiptoss.rulebook.rulings import RULINGS
from hiptoss.rulebook.vocabulary import SIZES, Need
from hiptoss.sheets.actions import SpecialAction
from hiptoss.sheets.fighter import Fighter
from hiptoss.sheets.includes import FROM
from hiptoss.sheets.scenario import Scenario
from hiptoss.sheets.start import Start
from hiptoss.sheets.weapon import Weapon

Schema = dict[str, Any]

_DRAFT = "http://json-schema.org/draft-07/schema#"  # the one that editors know best
_TEXT: Schema = {"type": "string"}
_NUMBER: Schema = {"type": "integer"}
_NUMBER_OR_TEXT: Schema = {"type": ["integer", "string"]}
_REMOVED: Schema = {"const": False}
_RULES: Schema = {
    "description": "A rule set, or a house-rule file.",
    "anyOf": [{"enum": list(BUILTIN)}, {"type": "string", "pattern": r"[./\\]"}],
}


class _EditorSchema(GenerateJsonSchema):
    """This leaves out nulls, which TOML lacks, and defaults, which depend on the rule set."""

    def nullable_schema(self, schema: Any) -> Schema:
        return self.generate_inner(schema["schema"])

    def default_schema(self, schema: Any) -> Schema:
        return self.generate_inner(schema["schema"])

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def tuple_schema(self, schema: Any) -> Schema:
        items = self.generate_inner(schema["items_schema"][0])
        return {"type": "array", "items": items}

    def dict_schema(self, schema: Any) -> Schema:
        return {"type": "object", "additionalProperties": self.generate_inner(schema["values_schema"])}


def schema_text(kind: str) -> str:
    """Returns the schema of a `scenario`, or of `house-rules`."""
    return json.dumps({"scenario": _scenario, "house-rules": _house_rules}[kind](), indent=2) + "\n"


def _house_rules() -> Schema:
    changes, rows = _changes()
    own = {"$schema": _TEXT, "extends": _RULES}
    body = changes | {"properties": own | changes["properties"], "required": ["extends"]}
    return _document("hiptoss house rules", body, rows)


def _changes() -> tuple[Schema, dict[str, Schema]]:
    """Every key may be left out, and every row may be `false`."""
    book, rows = _of(Rulebook)
    for row in (book, *rows.values()):
        if row not in (rows["FeatBonus"], rows["StandingModifier"]):  # a list is replaced whole
            row.pop("required", None)
    for section in ("families", "moves", "counters", "blocks", "feats", "conditions", "tactics"):
        table = book["properties"][section]
        table["additionalProperties"] = _either(table["additionalProperties"], _REMOVED)
    _allow_plain_effects(rows["RowEffect"])
    rows["RowEffect"]["properties"]["clears"] = _either(rows["RowEffect"]["properties"]["clears"], _TEXT)
    effects = _either(*_list_or_text("RowEffect")["anyOf"], _ref("RowEffect"), _REMOVED)
    named = _TEXT | {"description": 'A condition or a last move, like "target-not-prone" or "after-punch".'}
    for keys in (rows[model.__name__]["properties"] for model in (Family, Move, Counter)):
        keys["needs"]["items"] = _either({"enum": list(get_args(Need))}, named)
        keys |= {key: effects for key in keys if key.startswith("on_")}
        keys |= {key: _NUMBER_OR_TEXT for key in ("dice", "threat") if key in keys}
    for model in (Family, Move, Counter, Block, Feat, ConditionRow):
        keys = rows[model.__name__]["properties"]
        optional = (key for key, field in model.model_fields.items() if field.default is None)
        keys |= {key: _either(keys[key], _REMOVED) for key in optional}
    rows["Move"]["properties"]["feat"] = _TEXT | {"description": f'The feat that grants it, or "{ANYONE}".'}
    for name, ruling in RULINGS.items():
        rows["Rulings"]["properties"][name]["description"] = ruling.gap
    return book, rows


def _scenario() -> Schema:
    scenario, tables = _of(Scenario)
    changes, rows = _changes()
    scenario["properties"] |= {
        "$schema": _TEXT,
        "rules": _RULES,
        "rulings": _ref("Rulings"),
        "house_rules": changes,
    }
    fighter, weapon = tables["Fighter"], tables["Weapon"]["properties"]
    weapon |= dict.fromkeys(("damage", "threat", "multiplier", "extra"), _NUMBER_OR_TEXT)
    weapon |= {"on_hit": _either(weapon["on_hit"], _TEXT), "grab_size": {"enum": list(SIZES)}}
    weapon["kinds"] = _either(weapon["kinds"], _TEXT)
    routine_attack = {key: kind for key, kind in weapon.items() if key != "ranged"} | {"count": _NUMBER}
    tables["RoutineAttack"] = tables["Weapon"] | {"properties": routine_attack}
    for name in ("Effect", "SpecialAction"):
        _allow_plain_effects(tables[name])
    keys, saves = fighter["properties"], dict.fromkeys(OLD_SCHOOL_SAVES, _NUMBER)
    keys |= {key: _either(keys[key], _TEXT) for key in ("feats", "dr", "immune", "notes")}
    keys |= {
        FROM: _TEXT | {"description": "A stat block, a roster or a ready foe to take the sheet from."},
        "size": {"enum": list(SIZES)},
        "hp": _either(_NUMBER, keys["hp_each"]),
        "base_attack": _NUMBER_OR_TEXT | {"pattern": r"^[-+]?\d+(/[-+]?\d+)*$"},
        "weapon": _either(_ref("Weapon"), _list_or_text("RoutineAttack")),
        "routine": _list_or_text("RoutineAttack"),
        "weapons": _list_or_text("Weapon"),
        "actions": _list_or_text("SpecialAction"),
        "modifiers": _list_or_text("StandingModifier"),
        "constrict": _NUMBER_OR_TEXT,
        "resist": _either({"type": "object", "additionalProperties": _NUMBER}, _TEXT),
        "saves": _either(
            _NUMBER_OR_TEXT, {"type": "object", "properties": saves, "additionalProperties": False}
        ),
    }
    for model in (Fighter, Weapon, Effect, SpecialAction, StandingModifier, Start):
        keys = tables[model.__name__]["properties"]
        keys |= {alias.replace("-", "_"): keys[key] for alias, key in model.ALIASES.items()}
    del fighter["required"]
    health = [
        "hp",
        "hp_each",
        *(alias.replace("-", "_") for alias, key in Fighter.ALIASES.items() if key == "hp"),
    ]
    fighter["anyOf"] = [*({"required": ["name", key]} for key in health), {"required": [FROM]}]
    return _document("hiptoss scenario", scenario, rows | tables)


def _allow_plain_effects(effect: Schema) -> None:
    effect["properties"] |= dict.fromkeys(("damage", "heal", "rounds"), _NUMBER_OR_TEXT) | {
        "save": {"enum": [*D20_SAVES, *OLD_SCHOOL_SAVES]},
        "modifiers": _list_or_text("StandingModifier"),
    }


def _of(model: type[BaseModel]) -> tuple[Schema, dict[str, Schema]]:
    schema = model.model_json_schema(ref_template="#/definitions/{model}", schema_generator=_EditorSchema)
    definitions = schema.pop("$defs")
    for each in (schema, *definitions.values()):
        each.pop("description", None)  # docstrings are for developers
        each.pop("title", None)
    return schema, definitions


def _document(title: str, body: Schema, definitions: dict[str, Schema]) -> Schema:
    return {"$schema": _DRAFT, "title": title, **body, "definitions": definitions}


def _ref(name: str) -> Schema:
    return {"$ref": f"#/definitions/{name}"}


def _list_or_text(name: str) -> Schema:
    """The list, or any entry of it, may be written as a line of text."""
    return _either({"type": "array", "items": _either(_ref(name), _TEXT)}, _TEXT)


def _either(*options: Schema) -> Schema:
    return {"anyOf": list(options)}
