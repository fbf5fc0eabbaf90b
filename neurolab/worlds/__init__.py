"""The tasks that brains are evolved for. To add one, write its file and list it here."""

from neurolab.core.registry import Registry
from neurolab.worlds.base import World

WORLDS: Registry[World] = Registry(
    "world",
    World,
    {
        "lander": "lander:Lander",
        "seeker": "seeker:Seeker",
        "curve": "curve:CurveFit",
        "classifier": "curve:Classifier",
        "double-pole": "double_pole:DoublePole",
        "xor": "xor:Xor",
        "walker": "walker:Walker",
        "hexapod": "walker:Hexapod",
        "categoriser": "categoriser:Categoriser",
        "maze": "maze:Maze",
        "foods": "foods:Foods",
        "t-maze": "t_maze:TMaze",
        "creature": "creature:Creature",
        "volleyball": "volleyball:Volleyball",
        "bench": "bench:Bench",
        "gymnasium": "gym:Gymnasium",
        "function": "function:PythonFunction",
        "python": "own.world:OwnWorld",
    },
)
