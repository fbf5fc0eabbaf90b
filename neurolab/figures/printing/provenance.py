"""The record of its origin that every exported figure and film carries in its metadata."""

import tomli_w

from neurolab import __version__
from neurolab.core.text import printable
from neurolab.engine.experiment import Experiment

SOFTWARE = f"neurolab {__version__}"


def provenance(experiment: Experiment) -> str:
    """Return the version, the seed and the settings, with a hash in place of the world's design.

    People publish figures without reading their metadata. So the record never holds a user's
    source code, a table's rows, a file's name or a description.
    """
    world = experiment.world
    tables = experiment.tables() | {"world": world.public_table() | {"sha256": world.design_sha256}}
    tables["brain"] = experiment.brain.public_table()
    software = ", ".join((SOFTWARE, *experiment.optimizer.library_versions()))
    return printable(f"# {software}, seed {experiment.run.seed}\n{tomli_w.dumps(tables)}")
