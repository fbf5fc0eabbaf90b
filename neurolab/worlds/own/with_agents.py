"""What a user's world gains by listing agents."""

from typing import ClassVar

from neurolab.jit.kernels import StepKernel, step_kernel
from neurolab.jit.rows import Floats, Integers, Rows
from neurolab.worlds.capabilities import MultiAgent, Roster
from neurolab.worlds.own.listed_agents import ASK_SCRIPT
from neurolab.worlds.own.outline import Outline


@step_kernel
def ask_script(
    genes: Floats, sizes: Integers, held: Floats, senses: Rows, memory: Rows, actions: Rows
) -> None:
    """Take a brain's place, and ask the world to call its own `scripted` method for this agent."""
    actions[0] = ASK_SCRIPT


class WithAgents(MultiAgent):
    """A second base class for a user's world that lists agents."""

    outline: ClassVar[Outline]

    @property
    def agent_roster(self) -> Roster:
        assert self.outline.roster
        return self.outline.roster

    @property
    def pilot(self) -> StepKernel | None:
        return ask_script if self.outline.has_scripted_player else None

    @property
    def kernels(self) -> list[StepKernel]:
        return [*super().kernels, *filter(None, [self.pilot])]
