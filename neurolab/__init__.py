"""Watch small neural networks evolve, then open them up to see how they work.

>>> import neurolab
>>> champion = neurolab.evolve("lander", seed=3).champion
>>> neurolab.evaluate(champion)["landed"] > 0.98
True
"""

# `typing` is slow to import, and until `cli.main` begins, Ctrl+C would give a traceback.
TYPE_CHECKING = False

__version__ = "0.3.0"

if TYPE_CHECKING:
    from neurolab.api import *  # noqa: F403
else:  # each name is imported at first use
    from neurolab.api import __all__, __dir__, __getattr__  # noqa: F401
