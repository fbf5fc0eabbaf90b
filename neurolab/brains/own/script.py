"""A brain's files, run as modules, and one neuron's methods called as ordinary Python."""

import ast
from collections.abc import Collection, Mapping
from contextlib import AbstractContextManager
from functools import cached_property
from typing import Any, ClassVar

from neurolab.brains.own.base import Brain, as_number
from neurolab.usercode.causes import MisuseError
from neurolab.usercode.script import CodeError, Script

_LOOPS = (ast.While, ast.For, ast.comprehension)


class BrainError(CodeError):
    """A mistake in a user's brain."""


class BrainScript(Script[BrainError]):
    """A script whose main file defines a brain. Making one runs the code."""

    base, noun, error = Brain, "brain", BrainError
    called: ClassVar = {}

    @property
    def states_neurons(self) -> bool:
        """Whether the user's class says how many neurons it has."""
        return any("neurons" in vars(each) for each in self.defined.__mro__ if each is not Brain)

    def guarding(self) -> AbstractContextManager[None]:
        """Guard the calls of one neuron. Only code with a loop is traced, since that is slow."""
        return self.running() if self._has_loops else self.explaining()

    def neuron(self, values: Mapping[str, Any]) -> Brain:
        """Return a neuron that has these genes, settings and state."""
        made: Brain = object.__new__(self.defined)
        vars(made).update(values)
        return made

    def call(
        self, neuron: Brain, method: str, writable: Collection[str] | None, *given: float
    ) -> Any:
        """Call a neuron's method, which may set only the `writable` names."""
        vars(neuron).update(_method=method, _writable=writable)
        return getattr(neuron, method)(*given)

    def output_of(self, neuron: Brain) -> float:
        answer = self.call(neuron, "output", ())
        try:
            return as_number(answer, "the output")
        except MisuseError as error:
            mistake = self.mistake(self.return_line("output"), *error.args)
            raise mistake from error

    @cached_property
    def _has_loops(self) -> bool:
        nodes = (node for tree in self.trees.values() for node in ast.walk(tree))
        return any(isinstance(node, _LOOPS) for node in nodes)
