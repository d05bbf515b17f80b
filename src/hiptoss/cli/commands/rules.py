from pathlib import Path
from typing import Annotated, Literal

import typer

from hiptoss.cli import files, streams
from hiptoss.cli.commands.options import Json
from hiptoss.core.errors import HiptossError

SchemaKind = Literal["scenario", "house-rules"]


def rules(
    source: Annotated[
        str | None,
        typer.Argument(metavar="RULES", help="A rule set, a house-rule file, a scenario or an example."),
    ] = None,
    as_json: Json = False,
    copy: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Copy a built-in rule set out, as house rules to edit."),
    ] = None,
    schema: Annotated[
        SchemaKind | None, typer.Option(case_sensitive=False, help="Print a JSON Schema, for an editor.")
    ] = None,
) -> None:
    """List moves, feats and rulings, or check house rules.

    \b
      hiptoss rules
      hiptoss rules judo --copy mine.toml
      hiptoss rules mine.toml
    """
    if schema and (source or copy):
        raise HiptossError("a schema is the same for all rules: give --schema alone")
    if copy and as_json:
        raise HiptossError("--copy writes TOML: leave --json out")
    if schema:
        from hiptoss.sheets.schemas import schema_text

        streams.say(*schema_text(schema).splitlines())
    elif copy:
        _copy(source or "judo", copy)
    else:
        _show(source, as_json=as_json)


def _show(source: str | None, *, as_json: bool) -> None:
    from hiptoss.cli.show import rulebooks
    from hiptoss.handouts.lookup import find_rules
    from hiptoss.sheets import Scenario

    subject = find_rules(source or Scenario.model_fields["rules"].default)
    if as_json:
        streams.say_json(rulebooks.as_json(subject))
        return
    if source is None:
        rulebooks.show_rule_sets()
    rulebooks.show(subject)


def _copy(name: str, destination: Path) -> None:
    from hiptoss.rulebook.library import builtin_path
    from hiptoss.sheets.house_rules import rule_set

    name = rule_set(name)
    lines = builtin_path(name).read_text(encoding="utf-8").splitlines(keepends=True)
    extends = [at for at, line in enumerate(lines) if line.startswith("extends = ")]
    # Its name and its description stay behind. A rule set that extends nothing can only be extended.
    kept = "".join(lines[extends[0] :]) if extends else f'extends = "{name}"\n'
    files.write_new(destination, f"# House rules for hiptoss: state only what differs.\n{kept}")
    streams.say(
        f"Wrote {destination}. Edit it, then check it: hiptoss rules {files.as_argument(destination)}"
    )
