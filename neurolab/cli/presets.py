"""`neurolab presets`"""

from neurolab.cli.console import AsJson, report


def presets(as_json: AsJson = False) -> None:
    """List the bundled presets."""
    from neurolab import api
    from neurolab.studies.design import bundled_studies

    listed = {name: api.load(name) for name in api.presets()}
    width = max(map(len, listed))
    entries = [
        {
            "name": name,
            "title": preset.title,
            "description": preset.description,
            "has_genome": preset.genes is not None,
        }
        for name, preset in listed.items()
    ]
    lines = [f"{name:<{width}}  {preset.description}" for name, preset in listed.items()]
    lines.append(f"\nStudies: {', '.join(studies := list(bundled_studies()))}")
    report(as_json, {"presets": entries, "studies": studies}, "\n".join(lines))
