"""Watch small neural networks evolve, then open them up to see how they work.

>>> import neurolab
>>> champion = neurolab.evolve("lander", seed=3).champion
>>> neurolab.evaluate(champion)["landed"] > 0.98
True
"""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from neurolab.api import *  # noqa: F403

__version__ = "0.1.0"


def __getattr__(name: str) -> Any:
    """The Python API, loaded on first use so that `neurolab --help` need not import numba."""
    is_plain = not name.startswith("_") and find_spec(f"neurolab.{name}") is None
    if is_plain and name in (api := import_module("neurolab.api")).__all__:
        return getattr(api, name)
    raise AttributeError(f"module 'neurolab' has no attribute {name!r}")
