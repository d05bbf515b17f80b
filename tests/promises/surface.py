"""Lists what programs may rely on, a line each. To promise what is new, write the list again:

python tests/promises/surface.py > tests/promises/promised.txt
"""

import dataclasses
import inspect
import json
import tempfile
from contextlib import closing
from pathlib import Path

import typer.main
from pydantic import BaseModel

import hiptoss
import hiptoss.lab
from hiptoss.analysis.tactics import TACTICS
from hiptoss.cli.app import app
from hiptoss.cli.controls import CONTROLS
from hiptoss.rulebook import BUILTIN
from hiptoss.sheets import examples
from hiptoss.sheets.ready import ready_foes
from hiptoss.sheets.schemas import schema_text
from hiptoss.table.parser.commands import COMMANDS
from hiptoss.web.app import make_app
from hiptoss.web.fight.viewers import ServerContext
from hiptoss.web.keys import Keys
from hiptoss.web.open_fights import OpenFights

# The readers' own machinery, which the manual does not offer.
INTERNAL = {"ADVICE", "ALIASES", "SAMPLE", "as_written", "key_for", "read", "rulebook", "partial"}
INTERNAL_ARGUMENTS = {"self", "cls", "rulebook", "folder"}


def arguments(name, function):
    yield name
    given = [
        each for each in inspect.signature(function).parameters.values() if each.name not in ("self", "cls")
    ]
    for place, each in enumerate(given):
        if each.name not in INTERNAL_ARGUMENTS:
            where = "by name" if each.kind is each.KEYWORD_ONLY else f"at {place}"
            yield f"{name}({each.name}) {where}"
            if each.default is not each.empty:
                yield f"{name}({each.name}) is optional"


def members(name, cls):
    yield name
    own = [base for base in cls.__mro__ if base.__module__.startswith("hiptoss")]
    if issubclass(cls, Exception):
        yield from (f"{name} is a {base.__name__}" for base in own[1:])
    if issubclass(cls, BaseModel):
        yield from (f"{name}.{field}" for field in cls.model_fields)
    if dataclasses.is_dataclass(cls):
        yield from (f"{name}.{field.name}" for field in dataclasses.fields(cls) if field.name[0] != "_")
    yield from (f"{name}.{field} at {place}" for place, field in enumerate(getattr(cls, "_fields", ())))
    if cls is hiptoss.Fight:
        yield from arguments(name, cls)
    for member in {member for base in own for member in vars(base)} - INTERNAL:
        if not member.startswith(("_", "model_")):
            found = getattr(cls, member)
            yield from (
                arguments(f"{name}.{member}", found)
                if inspect.isroutine(found) and callable(found)
                else [f"{name}.{member}"]
            )


def python():
    for module in (hiptoss, hiptoss.lab):
        for name in module.__all__:
            found = getattr(module, name)
            yield from (members if inspect.isclass(found) else arguments)(f"{module.__name__}.{name}", found)


def commands(name, command):
    yield name
    places = iter(range(len(command.params)))
    for each in command.params:
        if each.param_type_name == "argument":
            yield f"{name} takes an argument at {next(places)}"
        elif not each.hidden:
            yield from (f"{name} {flag}" for flag in each.opts)
    for word, below in getattr(command, "commands", {}).items():
        yield from commands(f"{name} {word}", below)


def routes(found, under=""):
    for route in found:
        if methods := getattr(route, "methods", None):
            yield from (f"{method} {under}{route.path}" for method in methods - {"HEAD"})
        else:
            yield from routes(getattr(route, "routes", ()), under + route.path)


def json_keys(folder):
    scuffle = hiptoss.Scenario(rules="d20", fighters=[{"name": name, "hp": 3, "ac": 9} for name in "AB"])
    fight = hiptoss.Fight(scuffle, dice="typed").to_dict()
    documents = {
        "play": fight,
        "play, a fighter": fight["fighters"]["A"],
        "play, the prompt": fight["prompt"] | hiptoss.Fight(scuffle, seed=1).to_dict()["prompt"],
        "odds, a reply": hiptoss.odds(scuffle, "A", "punch")["none"]._asdict(),
        "lab": hiptoss.lab.sweep(scuffle, {"A.hp": [2, 3]}).run(workers=1, save_in=folder).to_dict(),
        "rate": hiptoss.rate(scuffle, fights=2, workers=1).to_dict(),
        "solve": hiptoss.solve(scuffle, until="prone:A").to_dict(),
        "simulate": hiptoss.simulate(scuffle, 10, until="prone:A").to_dict(),
    }
    return (f"JSON of {name} has {key}" for name, document in documents.items() for key in document)


def words_of(schema):
    """Yields the fixed words that a value may be, or that a list may hold."""
    yield from schema.get("enum", ())
    for inner in (*schema.get("anyOf", ()), *filter(None, [schema.get("items")])):
        yield from words_of(inner)


def file_keys():
    for kind in ("scenario", "house-rules"):
        schema = json.loads(schema_text(kind))
        for table, inside in ({kind: schema} | schema["definitions"]).items():
            for key, value in inside.get("properties", {}).items():
                yield f"a file's {table} has {key}"
                yield from (f"a file's {table}.{key} may be {word}" for word in words_of(value))


def bundled():
    kinds = {"rule set": BUILTIN, "example": examples(), "ready foe": ready_foes(), "tactic": TACTICS}
    return (f"{name} is a bundled {kind}" for kind, names in kinds.items() for name in names)


def surface():
    with tempfile.TemporaryDirectory() as folder, closing(Keys(Path(folder))) as keys:
        web = list(routes(make_app(OpenFights(ServerContext(keys, "", False))).routes))
        keys_of_json = list(json_keys(folder))
    typed = (f"play takes {word}" for word in (*COMMANDS, *CONTROLS))
    flags = commands("hiptoss", typer.main.get_command(app))
    return {*python(), *flags, *typed, *keys_of_json, *web, *file_keys(), *bundled()}


if __name__ == "__main__":
    print(*sorted(surface()), sep="\n")
