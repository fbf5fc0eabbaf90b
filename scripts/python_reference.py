"""Write docs/reference.md from the docstrings: python -m scripts.python_reference"""

import ast
import inspect
import re
import textwrap
from itertools import takewhile
from pathlib import Path
from typing import Any

from neurolab import api
from neurolab.worlds.own.base import Random

PAGE = Path(__file__).parents[1] / "docs" / "reference.md"
GROUPS = {
    "Evolving": "evolve resume Result evaluate replay race",
    "Presets and files": "presets load save Preset in_body export",
    "Analysis": "probe ProbeResult robustness Robustness simplify Simplified analyze bifurcations"
    " study StudyResult ensemble Ensemble",
    "In a notebook": "figure table genome_parts gene with_genes Problem",
    "Your own world": "World Random setting shapes check trust with_world",
    "Your own neuron": "Brain evolved sigmoid with_brain",
    "Trials": "trials TrialScores information Information",
    "Teaching": "mark",
    "Plug-ins": "register",
    "Tables": "with_data predict",
    "Policies and Gymnasium": "policy Policy gymnasium_return evolve_gymnasium",
    "In ConvNetJS's manner": "Net GATrainer SGDTrainer",
    "Errors": "NeurolabError CancelledError",
}
SHAPES = "Disc Line Polygon Dots Label Gauge box placed series ramp heat"  # those for a `draw`
INTRODUCTION = """# Python reference

Each name but `Random` is an attribute of `neurolab`. [Python](python.md) has whole examples.
A `Source` is a bundled preset's name, a path, `gymnasium:ID`, a `Preset`, a `Result` or a `World`
class of your own.

Made from the docstrings by `python -m scripts.python_reference`."""
_WIDTH = 88
_TABLES = {"Args": "Argument", "Attributes": "Attribute"}


def reference() -> str:
    named = {name: getattr(api, name) for name in api.__all__} | {"Random": Random}
    blocks = [INTRODUCTION]
    for group, names in GROUPS.items():
        blocks.append(f"## {group}")
        for name in names.split():
            blocks += [f"### {name}", *entry(name, named.pop(name))]
    if named:
        raise LookupError(f"Give these a place in GROUPS: {', '.join(named)}")
    return "\n\n".join(blocks) + "\n"


def entry(name: str, thing: Any) -> list[str]:
    if inspect.ismodule(thing):
        blocks = prose(inspect.getdoc(thing))
        for member in SHAPES.split():
            blocks += [f"#### {name}.{member}", *entry(member, getattr(thing, member))]
        return blocks
    source = ast.parse(inspect.getsource(thing)).body[0]
    if isinstance(source, ast.FunctionDef):
        return [signature(name, source), *prose(ast.get_docstring(source))]
    return class_entry(name, source, thing)


def class_entry(name: str, source: ast.ClassDef, kind: type) -> list[str]:
    """Its constructor, its properties, and the methods that have a docstring."""
    functions = [node for node in source.body if isinstance(node, ast.FunctionDef)]
    constructors = [node for node in functions if node.name == "__init__"]
    is_made_by_users = "Args:" in (kind.__doc__ or "")
    blocks = [signature(name, node) for node in constructors if is_made_by_users]
    if kind.__module__ == api.shapes.__name__:
        fields = [ast.unparse(node) for node in source.body if isinstance(node, ast.AnnAssign)]
        blocks = [call(name, fields)]
    blocks += prose(ast.get_docstring(source))
    properties, methods = [], []
    for node in functions:
        text = ast.get_docstring(node)
        if not text or (node.name.startswith("_") and node.name not in ("__call__", "__getitem__")):
            continue
        if any("property" in ast.unparse(each) for each in node.decorator_list):
            properties.append((node.name, text))
        else:
            methods += [f"#### {name}.{node.name}".replace("__", r"\_\_")]
            methods += [signature(node.name, node), *prose(text)]
    return blocks + ([table("Property", properties)] if properties else []) + methods


def signature(name: str, source: ast.FunctionDef) -> str:
    """As it is written, which is shorter than what `inspect` makes of it."""
    given = source.args

    def declared(argument: ast.arg, default: ast.expr | None = None) -> str:
        if default is None:
            return ast.unparse(argument)
        shown = "..." if isinstance(default, ast.Lambda | ast.Attribute) else ast.unparse(default)
        return f"{ast.unparse(argument)} = {shown}"

    defaults = [None] * (len(given.args) - len(given.defaults)) + given.defaults
    parts = [declared(*pair) for pair in zip(given.args, defaults, strict=True)]
    if given.vararg or given.kwonlyargs:
        parts.append(f"*{declared(given.vararg) if given.vararg else ''}")
    parts += [declared(*pair) for pair in zip(given.kwonlyargs, given.kw_defaults, strict=True)]
    if given.kwarg:
        parts.append(f"**{declared(given.kwarg)}")
    result = ast.unparse(source.returns).strip("'") if source.returns else "None"
    parts = [part for part in parts if part not in ("self", "cls")]
    return call(name, parts, "" if result == "None" else f" -> {result}")


def call(name: str, parts: list[str], ending: str = "") -> str:
    line = f"{name}({', '.join(parts)}){ending}"
    if len(line) > _WIDTH:
        line = "\n".join([f"{name}(", *(f"    {part}," for part in parts), f"){ending}"])
    return code(line)


def prose(docstring: str | None) -> list[str]:
    """A docstring in Google's style, as blocks of Markdown."""
    summary, *sections = re.split(r"^(\w+):\n", docstring or "", flags=re.MULTILINE)
    blocks = [summary.strip()]
    for title, rest in zip(sections[::2], sections[1::2], strict=True):
        lines = list(takewhile(lambda line: not line[:1].strip(), rest.splitlines()))
        body = textwrap.dedent("\n".join(lines)).strip()
        if title in _TABLES:
            rows = (row.split(": ", 1) for row in re.split(r"\n(?=\S)", body))
            blocks.append(table(_TABLES[title], [(names, text) for names, text in rows]))
        elif title == "Example":
            blocks += ["Example:", code(body)]
        else:
            blocks.append(f"{title}: {body}")
        blocks.append("\n".join(rest.splitlines()[len(lines) :]))
    return [block for block in blocks if block]


def table(subject: str, rows: list[tuple[str, str]]) -> str:
    lines = [f"| {subject} | Meaning |", "|---|---|"]
    for names, text in rows:
        meaning = " ".join(text.split()).replace("|", r"\|")
        lines.append(f"| `{names.replace(', ', '`, `')}` | {meaning} |")
    return "\n".join(lines)


def code(text: str) -> str:
    """Marked `py`, since the tests of the manual run what is marked `python`."""
    return f"```py\n{text}\n```"


if __name__ == "__main__":
    PAGE.write_text(reference(), "utf-8", newline="\n")
