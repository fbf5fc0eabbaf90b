"""Translating statements."""

import ast
import builtins
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial, reduce

from neurolab.jit.python import syntax
from neurolab.jit.python.attributes import is_plain_tuple
from neurolab.jit.python.builder import NOTHING, DeadEndError, Value, items_of
from neurolab.jit.python.call_expressions import CallExpressions
from neurolab.jit.python.expressions import attribute_name
from neurolab.jit.python.frames import Loop, Path
from neurolab.jit.python.kinds import WHOLE, Kind, Number, Tuple, UnsupportedError
from neurolab.jit.python.library.lists import list_of
from neurolab.jit.python.library.sequences import walk

ENDLESS = "a loop seems to go on for ever"
_IMPORTABLE = ("math", "random", "numpy", "collections", "copy")


class Translator(CallExpressions):
    """Translates a whole function, with all that it calls."""

    def run_body(self, definition: syntax.Definition) -> Value:
        if isinstance(definition, ast.Lambda):
            return self.visit(definition.body)
        self._run(definition.body)
        return NOTHING

    def _run(self, statements: Sequence[ast.stmt]) -> None:
        for statement in statements:
            self.visit(statement)

    def _follow(self, starts: list[Path], act: Callable[[], object]) -> list[Path]:
        """Translate some code from where paths meet, and return the path that leaves it, if any."""
        with suppress(DeadEndError):
            self.frame.arrive(self, starts)
            act()
            return [self.frame.leave(self)]
        return []

    def _assign(self, target: ast.expr, value: Value) -> None:
        if isinstance(target, ast.Name):
            self.bind(self.frame, target.id, value)
        elif isinstance(target, ast.Attribute):
            self.set_attribute(self.visit(target.value), attribute_name(target), value)
        elif isinstance(target, ast.Subscript):
            owner = self.visit(target.value)
            self.set_item(owner, self.visit(target.slice), value)
        else:
            assert isinstance(target, ast.Tuple | ast.List)
            for each, item in zip(target.elts, self._parts(target.elts, value), strict=True):
                self._assign(each.value if isinstance(each, ast.Starred) else each, item)

    def _parts(self, targets: Sequence[ast.expr], value: Value) -> Sequence[Value]:
        star = next((at for at, each in enumerate(targets) if isinstance(each, ast.Starred)), None)
        if star is None:
            return self.unpacked(value, len(targets))
        if not is_plain_tuple(value):
            raise UnsupportedError("it unpacks a list into a name with *")
        items = items_of(value)
        end = len(items) - (len(targets) - star - 1)
        if end < star:
            self.fail()
        return [*items[:star], self.call_python(list_of, items[star:end]), *items[end:]]

    def _on_Expr(self, node: ast.Expr) -> None:
        if not isinstance(node.value, ast.Constant):
            self.visit(node.value)

    def _on_Pass(self, node: ast.Pass) -> None:
        """Translate nothing."""

    def _on_Assign(self, node: ast.Assign) -> None:
        value = self.visit(node.value)
        for target in node.targets:
            self._assign(target, value)

    def _on_AnnAssign(self, node: ast.AnnAssign) -> None:
        if node.value:
            self._assign(node.target, self.visit(node.value))

    def _on_AugAssign(self, node: ast.AugAssign) -> None:
        target = node.target
        store: Callable[[Value], None]
        if isinstance(target, ast.Name):
            old, store = self._on_Name(target), partial(self._assign, target)
        elif isinstance(target, ast.Attribute):
            owner, name = self.visit(target.value), attribute_name(target)
            old, store = self.attribute(owner, name), partial(self.set_attribute, owner, name)
        else:
            owner, index = self.visit(target.value), self.visit(target.slice)
            old, store = self.get_item(owner, index), partial(self.set_item, owner, index)
        store(self.binary(type(node.op), old, self.visit(node.value), in_place=True))

    def _on_Delete(self, node: ast.Delete) -> None:
        for target in node.targets:
            if not isinstance(target, ast.Subscript):
                raise UnsupportedError("it deletes a name or an attribute")
            owner = self.present(self.visit(target.value))
            self.call_special(owner, "__delitem__", self.visit(target.slice))

    def _on_Return(self, node: ast.Return) -> None:
        value = self.visit(node.value) if node.value else NOTHING
        self.frame.returns.append((self.block, value))
        raise DeadEndError

    def _on_Raise(self, node: ast.Raise) -> None:
        self.fail()

    def _on_Try(self, node: ast.Try) -> None:
        """Translate only the path with no error. On any error, Python takes the episode over."""
        if node.finalbody:
            raise UnsupportedError("it has `finally`")
        self._run([*node.body, *node.orelse])

    def _on_Assert(self, node: ast.Assert) -> None:
        self.fail_if(self.negation(self.truth(self.visit(node.test))))

    def _on_Global(self, node: ast.Global) -> None:
        if syntax.local_names(self.frame.function.definition).intersection(node.names):
            raise UnsupportedError("it changes a global variable, which all episodes share")

    def _on_FunctionDef(self, node: ast.FunctionDef) -> None:
        if node.decorator_list:
            raise UnsupportedError("it decorates a function inside another")
        self.bind(self.frame, node.name, self.closure_for(node))

    def _on_Import(self, node: ast.Import) -> None:
        for alias in node.names:
            module = self._imported(alias.name, ["*"] if alias.asname else [])
            name = alias.asname or alias.name.partition(".")[0]
            self.bind(self.frame, name, module)

    def _on_ImportFrom(self, node: ast.ImportFrom) -> None:
        module = self._imported(node.module or "", [alias.name for alias in node.names])
        for alias in node.names:
            self.bind(self.frame, alias.asname or alias.name, self.attribute(module, alias.name))

    def _imported(self, name: str, members: list[str]) -> Value:
        if name.partition(".")[0] not in _IMPORTABLE:
            raise UnsupportedError(f"it imports {name} inside a function")
        names = self.frame.function.names
        built_in = names.get("__builtins__", builtins)
        load = getattr(built_in, "__dict__", built_in)["__import__"]
        return self.constants.value_of(load(name, names, None, members, 0))

    def _on_If(self, node: ast.If) -> None:
        yes, no = self.decide(node.test)
        ends = self._follow(yes, partial(self._run, node.body))
        ends += self._follow(no, partial(self._run, node.orelse)) if node.orelse else no
        self.frame.arrive(self, ends)

    def _on_Match(self, node: ast.Match) -> None:
        subject, ends = self.visit(node.subject), []
        unmatched = [self.frame.leave(self)]
        for case in node.cases:
            yes: list[Path] = []
            with suppress(DeadEndError):
                waiting, unmatched = unmatched, []
                self.frame.arrive(self, waiting)
                yes, unmatched = self.split(self._matches(case.pattern, subject))
                if case.guard:
                    matched, yes = yes, []
                    self.frame.arrive(self, matched)
                    yes, no = self.decide(case.guard)
                    unmatched += no
            ends += self._follow(yes, partial(self._run, case.body))
        self.frame.arrive(self, ends + unmatched)

    def _matches(self, pattern: ast.pattern, subject: Value) -> str:
        match pattern:
            case ast.MatchValue(value):
                return self.truth(self.compare(ast.Eq, subject, self.visit(value)))
            case ast.MatchSingleton(value):
                return self.truth(self.compare(ast.Is, subject, self.constants.value_of(value)))
            case ast.MatchOr(patterns):
                return reduce(self.either, (self._matches(each, subject) for each in patterns))
            case ast.MatchAs(None, name):
                if name:
                    self.bind(self.frame, name, subject)
                return "true"
        raise UnsupportedError("it matches a pattern that is not a plain value")

    def _on_Break(self, node: ast.Break) -> None:
        self.frame.loops[-1].breaks.append(self.frame.leave(self))
        raise DeadEndError

    def _on_Continue(self, node: ast.Continue) -> None:
        self.frame.loops[-1].continues.append(self.frame.leave(self))
        raise DeadEndError

    def _on_While(self, node: ast.While) -> None:
        self._loop(node, lambda: self.decide(node.test), lambda: None, is_counted=True)

    def _on_For(self, node: ast.For) -> None:
        items = self.present(self.visit_read_only(node.iter))
        is_users = self.frame.function.is_users
        if is_plain_tuple(items) and not (is_users and _are_uniform(items_of(items))):
            self._unroll(node, items_of(items))
            return
        items = self.call_python(walk, [items])
        counter, turn = self.variable("i64"), []
        self.do(f"store i64 0, ptr {counter}")

        def test() -> tuple[list[Path], list[Path]]:
            # Like Python, it asks for the length at every turn, since the body may change it.
            turn.append(Value(WHOLE, (self.emit(f"load i64, ptr {counter}"),)))
            length = self.call_special(items, "length")
            return self.split(self.truth(self.compare(ast.Lt, turn[0], length)))

        def take_item() -> None:
            self.do(f"store i64 {self.emit(f'add nsw i64 {turn[0].parts[0]}, 1')}, ptr {counter}")
            self._assign(node.target, self.call_special(items, "item_at", turn[0]))

        self._loop(node, test, take_item, is_users)

    def _loop(
        self,
        node: ast.For | ast.While,
        test: Callable[[], tuple[list[Path], list[Path]]],
        begin_turn: Callable[[], None],
        is_counted: bool,
    ) -> None:
        frame, key, loop = self.frame, self.key_for("loop"), Loop()
        names = syntax.remembered(node, "assigned", lambda: set(syntax.assigned_names([node])))
        places = {name: partial(self.inference.place, (key, name)) for name in sorted(names)}
        head = frame.begin_loop(self, dict(places))
        if is_counted and self.turns:
            self._count_turn()
        going, finished = test()
        for path in self._turn(node, going, begin_turn, loop):
            frame.arrive(self, [path])
            frame.repeat_loop(self, head)
        frame.arrive(self, self._follow(finished, partial(self._run, node.orelse)) + loop.breaks)

    def _unroll(self, node: ast.For, items: Sequence[Value]) -> None:
        """Unroll a loop over a tuple, so that each item may be of its own kind."""
        going, loop = [self.frame.leave(self)], Loop()
        for item in items:
            going = self._turn(node, going, partial(self._assign, node.target, item), loop)
        self.frame.arrive(self, self._follow(going, partial(self._run, node.orelse)) + loop.breaks)

    def _turn(
        self, node: ast.For | ast.While, starts: list[Path], begin: Callable[[], None], loop: Loop
    ) -> list[Path]:
        """Translate one turn of a loop, and return the paths that go on to the next."""

        def run() -> None:
            self.frame.node = node
            begin()
            self._run(node.body)

        frame = self.frame
        frame.loops.append(loop)
        ends = self._follow(starts, run) + loop.continues
        frame.loops.pop()
        loop.continues = []
        return ends

    def _count_turn(self) -> None:
        turns = self.emit(f"add i64 {self.emit(f'load i64, ptr {self.turns}')}, 1")
        self.do(f"store i64 {turns}, ptr {self.turns}")
        self.fail_if(self.emit(f"icmp ugt i64 {turns}, {self.sources.most_turns}"), ENDLESS)


def _are_uniform(items: Sequence[Value]) -> bool:
    """Say whether one translation of a loop's body will do for all of a tuple's items."""
    return len(items) > 1 and all(_shape(each.kind) == _shape(items[0].kind) for each in items)


def _shape(kind: Kind) -> object:
    if isinstance(kind, Tuple):
        return kind.cls, *map(_shape, kind.items)
    return Number if isinstance(kind, Number) else kind
