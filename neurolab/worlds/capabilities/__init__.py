"""Optional interfaces that a world can implement, such as being scored, edited or raced.

A world inherits the capabilities that it has. General code asks for one, and never for a world:

    if controls := Flyable.of(world): ...
    task = Task.require(world)  # raises a NeurolabError that says why not
"""

# ruff: noqa: F401
from neurolab.usercode.sources import Sources
from neurolab.worlds.capabilities.agents import MultiAgent, Roster
from neurolab.worlds.capabilities.base import Capability
from neurolab.worlds.capabilities.display import (
    Filmed,
    Miniature,
    Phased,
    Powered,
    Rewarded,
    effort_in,
)
from neurolab.worlds.capabilities.interaction import Drawable, Editable, Flyable, Pokable
from neurolab.worlds.capabilities.outside_code import (
    Controller,
    HasCounterpart,
    HasSpaces,
    ImportsModule,
    NeedsConsent,
    Programmed,
)
from neurolab.worlds.capabilities.tasks import (
    Answers,
    Headline,
    Raceable,
    RaceLane,
    Scorecard,
    Supervised,
    Task,
)
from neurolab.worlds.capabilities.trials import HasTrials
