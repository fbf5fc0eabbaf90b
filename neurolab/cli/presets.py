"""The `neurolab presets` command."""

from neurolab.cli.arguments import AsJson
from neurolab.cli.console import report
from neurolab.files.bundled import bundled_presets, bundled_studies, table_of


def presets(as_json: AsJson = False) -> None:
    """List the bundled presets."""
    listed = {name: table_of(path) for name, path in bundled_presets().items()}
    width = max(map(len, listed))
    entries = [
        {
            "name": name,
            "title": table["title"],
            "description": table["description"],
            "has_genome": "genome" in table,
        }
        for name, table in listed.items()
    ]
    lines = [f"{name:<{width}}  {table['description']}" for name, table in listed.items()]
    studies = list(bundled_studies())
    lines.append(f"\nStudies: {', '.join(studies)}")
    report(as_json, {"presets": entries, "studies": studies}, "\n".join(lines))
