"""Write docs/settings.md from the settings' declarations: python -m scripts.settings_reference"""

import inspect
from pathlib import Path

from neurolab.core.settings import Settings
from neurolab.engine.conditions import Conditions
from neurolab.engine.descent import Descent
from neurolab.engine.experiment import REGISTRIES
from neurolab.engine.lineups import Rivals
from neurolab.engine.run_settings import RunSettings

PAGE = Path(__file__).parents[1] / "docs" / "settings.md"


def table(section: str, kind: type[Settings]) -> list[str]:
    rows = [
        f"| `{section}.{each.name}` | {str(each.default).lower()} | {each.allowed} | {each.help} |"
        for each in kind.describe()
    ]
    return ["| Key | Default | Allowed | Meaning |", "|---|---|---|---|", *rows, ""] if rows else []


def reference() -> str:
    lines = [
        "# Settings",
        "",
        "Look here for what a setting means, and which values it takes. Change it in the Experiment"
        " panel, in a preset, or with `--set`:",
        "",
        "```console",
        "neurolab evolve lander --set world.gravity=3.7 --generations 20",
        "```",
        "",
        "A preset may have other defaults than these. `python -m scripts.settings_reference` makes"
        " this page.",
        "",
    ]
    for section, registry in REGISTRIES.items():
        for name in registry.offered():
            kind = registry[name]
            lines += [
                f"## {kind.title} (`{section}.kind = {name}`)",
                "",
                inspect.getdoc(kind).partition("\n\n")[0],  # the rest is for programmers
                "",
                *table(section, kind),
            ]
            lines += table("fitness", kind.fitness_weights) if section == "world" else []
    lines += [
        "## Conditions",
        "",
        *table("conditions", Conditions),
        "## Rivals",
        "",
        *table("rivals", Rivals),
        "## Fine-tuning",
        "",
        *table("fine_tune", Descent),
        "## The run",
        "",
        *table("run", RunSettings),
    ]
    return "\n".join(lines)


if __name__ == "__main__":
    PAGE.write_text(reference(), "utf-8", newline="\n")
