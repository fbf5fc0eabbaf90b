"""Translating the displays and comprehensions that make lists, sets and dicts."""

import ast
from collections.abc import Iterable, Sequence

from neurolab.jit.python import syntax
from neurolab.jit.python.builder import (
    Value,
)
from neurolab.jit.python.expressions import Expressions
from neurolab.jit.python.kinds import Reference, UnsupportedError
from neurolab.jit.python.library.lists import list_of
from neurolab.jit.python.library.mappings import Dict, FixedKeyDict, Set


class Displays(Expressions):
    """The layer of the Python-to-LLVM translator for comprehensions and literals such as [1, 2]."""

    def _on_List(self, node: ast.List) -> Value:
        if not syntax.has_star(node.elts):
            return self.call_python(list_of, [self.visit(each) for each in node.elts])
        return self._filled(self.call_python(list_of, []), node.elts, "append", "extend")

    def _on_Set(self, node: ast.Set) -> Value:
        return self._filled(self.call_python(Set, []), node.elts, "add", "update")

    def _filled(self, made: Value, nodes: Sequence[ast.expr], one: str, several: str) -> Value:
        for each in nodes:
            is_starred = isinstance(each, ast.Starred)
            value = self.visit(each.value if isinstance(each, ast.Starred) else each)
            self.call_special(made, several if is_starred else one, value)
        return made

    def _on_Dict(self, node: ast.Dict) -> Value:
        if None in node.keys:
            raise UnsupportedError("it unpacks a dict with **")
        entries = zip(node.keys, node.values, strict=True)
        pairs = [(self.visit(key), self.visit(value)) for key, value in entries]
        literals = [key.value if isinstance(key, ast.Constant) else None for key in node.keys]
        are_words = all(isinstance(each, str) for each in literals)
        if not (pairs and are_words) or id(node) in self.inference.general_dicts:
            made = self.call_python(Dict, [])
            for key, value in pairs:
                self.set_item(made, key, value)
            return made
        made = self.new_instance(FixedKeyDict)
        assert isinstance(made.kind, Reference)
        order = tuple(dict.fromkeys(key.constant for key, _ in pairs))
        self.inference.note_keys(made.kind, {order}, {id(node)})
        for key, value in pairs:
            self.write_field(made, key.constant, value)
        return made

    def _on_ListComp(self, node: ast.ListComp) -> Value:
        return self.comprehension(node, "list")

    def _on_SetComp(self, node: ast.SetComp) -> Value:
        return self.comprehension(node, "set")

    def _on_DictComp(self, node: ast.DictComp) -> Value:
        return self.comprehension(node, "dict")

    def comprehension(
        self, node: syntax.Comprehension, use: str, rest: Iterable[Value] = ()
    ) -> Value:
        """Translate a comprehension by rewriting it as a function with a loop, and calling that.

        `use` says what is done with the items, and is passed to `syntax.loop_for`.
        """
        arguments = [self.visit_read_only(node.generators[0].iter), *rest]
        return self.call(self.closure_for(syntax.loop_for(node, use)), arguments)
