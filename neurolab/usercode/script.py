"""A user's files, run as modules. An error in them is reported by file, line and cause."""

import ast
import builtins
import inspect
import random
import sys
import traceback
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, ClassVar, Generic, Self, TypeVar

import numpy as np

from neurolab.core.errors import CancelledError, NeurolabError
from neurolab.jit.python.syntax import Definition, definition_in
from neurolab.usercode.base import UserClass
from neurolab.usercode.causes import cause_of
from neurolab.usercode.console import print_aside, refuse_input
from neurolab.usercode.data_files import BUILTIN_NAME, DataFiles, folder_of, with_paths_beside
from neurolab.usercode.exact_python import HOOKS, WORLD_MATHS, ExactMaths, make_exact, with_hooks
from neurolab.usercode.importing import IMPORT_LOCK, Importer, ScriptFile, trees_of
from neurolab.usercode.memory_guard import MemoryGuard
from neurolab.usercode.randomness import not_disturbing
from neurolab.usercode.runaway import RunawayError
from neurolab.usercode.siblings import module_name, package_of
from neurolab.usercode.sources import Sources, sha256_of
from neurolab.usercode.watch import AfterLine, Watch, set_trace

MAX_SOURCE = 200_000  # characters
MOST_LOOPS = 2_000_000  # turns of all loops together, in one call of a method


class CodeError(NeurolabError):
    """A mistake in a user's code."""

    line: int | None = None
    has_earlier_cause = False  # it is about a bad number, which another line made

    def _render_traceback_(self) -> list[str]:
        """Return what a notebook shows in place of the laboratory's own frames."""
        return str(self).splitlines()


class SourceLine(int):
    """A line number that also knows its file, by the `co_filename` of the code in that file."""

    code_name: str

    @classmethod
    def of(cls, number: int, code_name: str) -> "SourceLine":
        line = cls(number)
        line.code_name = code_name
        return line


_Error = TypeVar("_Error", bound=CodeError)


class Script(Generic[_Error]):
    """The modules of a user's world or brain, run apart from those of every other script.

    Making one runs the code, so the user must have agreed to that.

    Attributes:
        files: Each file by its code name, with the main file first.
        code_name, globals: Those of the main file.
        builtins: What all of the modules have as their builtins.
        defined: The class that the main file defines.
    """

    base: ClassVar[type[UserClass]]  # what that class inherits from
    noun: ClassVar[str]  # what messages call it
    error: type[_Error]
    # The methods that neurolab calls, each with a name to suggest for a value in its place.
    called: ClassVar[dict[str, str]]

    def __init__(self, sources: Sources, original: "Script[_Error] | None" = None) -> None:
        self.sources, self.source, self.file = sources, sources.main, sources.file
        self.code_name = f"<{self.noun} {sha256_of(sources.code)[:12]}>"
        self.files: dict[str, ScriptFile] = original.files if original else self._list_files()
        self._by_module = {module_name(each.path): each for each in list(self.files.values())[1:]}
        self._main = ModuleType(self.code_name)
        self._importer = Importer(self._main, self.file, self._by_module, self._execute)
        try:
            folder = original.data_files.folder if original else folder_of(sources)
        except NeurolabError as error:
            raise self.mistake(None, str(error)) from None
        self.data_files: DataFiles = DataFiles(folder, sources.data)
        self.builtins = self._make_builtins()
        self.memory_guard = MemoryGuard(self.files)
        self.globals = vars(self._main)
        with self.running(), _with_seeded_modules():
            self._execute(self.files[self.code_name], self._main)
        self.defined = self._defined_class()

    def copy(self) -> Self:
        """Run the same code again in new modules, which share no state with these."""
        return type(self)(self.sources, self)

    def exact_copy(self, maths: ExactMaths = WORLD_MATHS) -> Self:
        """Return a copy that prints nothing, and has the mathematics that compiled code has."""
        copy = self.copy()
        namespaces = [copy.globals, *map(vars, copy._importer.modules.values())]
        make_exact(copy.builtins, namespaces, maths)
        return copy

    @property
    def trees(self) -> dict[str, ast.Module]:
        """The unmodified syntax tree of each imported file, keyed by its `co_filename`."""
        return trees_of(self.files)

    @cached_property
    def has_open_ended_loop(self) -> bool:
        """Whether the code has a `while` loop, or imports the endless iterators of `itertools`."""
        return any(
            isinstance(node, ast.While)
            or (isinstance(node, ast.Import | ast.ImportFrom) and "itertools" in ast.unparse(node))
            for tree in self.trees.values()
            for node in ast.walk(tree)
        )

    def mistake(
        self, line: int | None, cause: str, advice: str = "", code_name: str | None = None
    ) -> _Error:
        """Return an error that names a file and quotes its line.

        Args:
            code_name: The `co_filename` of the code at fault. By default it is the file that a
                `SourceLine` knows, or else the main file.
        """
        code_name = code_name or getattr(line, "code_name", "")
        file = self.files.get(code_name or "", self.files[self.code_name])
        cause = cause.replace(f"{self.code_name}.", "")  # from the name of one of its modules
        lines = file.text.split("\n")
        if line and 1 <= line <= len(lines):
            text = f"{file.path}, line {line}: {cause}\n    {lines[line - 1].strip():.160}"
        else:
            text = f"{file.path}: {cause}"
        error = self.error(f"{text}\n{advice}".strip())
        error.line = None if line is None else int(line)
        return error

    def new_watch(self, after_line: AfterLine | None = None) -> Watch:
        """Return a tracer for one call of the user's code."""
        return Watch(self.files, self.memory_guard, MOST_LOOPS, after_line)

    @contextmanager
    def running(self, after_line: AfterLine | None = None) -> Iterator[None]:
        """Guard a call of the user's code: stop endless loops, and explain any exception."""
        previous = sys.gettrace()
        self.memory_guard.begin()
        set_trace(self.new_watch(after_line).enter)
        try:
            with self.explaining():
                yield
        finally:
            set_trace(previous)

    @contextmanager
    def explaining(self) -> Iterator[None]:
        """Turn an exception from the user's code into a CodeError that names its line."""
        try:
            yield
        except (CodeError, CancelledError):
            raise
        except RunawayError as error:
            raise self.mistake(error.line, error.cause, error.advice, error.code_name) from None
        except (Exception, SystemExit) as error:
            frames = traceback.walk_tb(error.__traceback__)
            ours = [each for each in frames if each[0].f_code.co_filename in self.files]
            if isinstance(error, RecursionError):  # the line that repeats, and not the last one
                counts = Counter((frame.f_code, line) for frame, line in ours)
                ours.sort(key=lambda each: counts[each[0].f_code, each[1]])
            frame, line = ours[-1] if ours else (None, None)
            if frame is None and (hidden := self._hidden_method(error)):
                raise hidden from None
            code_name = frame.f_code.co_filename if frame else None
            raise self.mistake(line, *cause_of(error, frame), code_name) from None

    def definition_of(self, function: Any) -> Definition | None:
        """Return a function's syntax tree as it was written, or None if it is not the user's."""
        code = getattr(function, "__code__", None)
        if not (isinstance(code, CodeType) and code.co_filename in self.trees):
            return None
        return definition_in(self.trees[code.co_filename], code)

    def line_of(self, name: str) -> SourceLine | None:
        """Return the line where the user's class defines a name, or else where it begins."""
        ours = [
            (node, code_name)
            for each in self.defined.__mro__
            for code_name, tree in self.trees.items()
            if each.__module__ == code_name
            for node in ast.walk(tree)
            if isinstance(node, ast.ClassDef) and node.name == each.__name__
        ]
        for node, code_name in ours:
            for statement in node.body:
                if _defines(statement, name):
                    return SourceLine.of(statement.lineno, code_name)
        return SourceLine.of(ours[0][0].lineno, ours[0][1]) if ours else None

    def return_line(self, method: str) -> SourceLine | None:
        """Return the line of a method's `return`, or of its `def` if it has several."""
        function = getattr(self.defined, method)
        definition = self.definition_of(function)
        nodes = ast.walk(definition) if definition else ()
        lines = [node.lineno for node in nodes if isinstance(node, ast.Return)]
        if len(lines) != 1:
            return self.line_of(method)
        return SourceLine.of(lines[0], function.__code__.co_filename)

    def _hidden_method(self, error: BaseException) -> CodeError | None:
        """Return an error for the line that overwrote a method, as `self.score = 0` does.

        Return None unless `error` is a "not callable" TypeError and there is such a line.
        """
        if not (isinstance(error, TypeError) and str(error).endswith("is not callable")):
            return None
        functions = inspect.getmembers(getattr(self, "defined", self.base), inspect.isfunction)
        for _, function in sorted(functions, key=lambda each: each[0] != "start"):
            definition = self.definition_of(function)
            for node in ast.walk(definition) if definition else ():
                is_stored = isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)
                name = ast.unparse(node) if is_stored else ""
                if isinstance(node, ast.Attribute) and name in self.called:
                    return self.mistake(
                        node.lineno,
                        f"{name} takes the place of the {self.noun}'s {node.attr} method.",
                        f"Give the value another name, such as self.{self.called[name]}.",
                        function.__code__.co_filename,
                    )
        return None

    def _list_files(self) -> dict[str, ScriptFile]:
        files = [ScriptFile(self.file, self.source, self.code_name)]
        for path, text in self.sources.modules:
            files.append(ScriptFile(path, text, f"{self.code_name}.{module_name(path)}"))
        return {each.code_name: each for each in files}

    def _make_builtins(self) -> dict[str, Any]:
        own = {"__import__": self._importer.load, "print": print_aside, "input": refuse_input}
        return vars(builtins) | HOOKS | own | {BUILTIN_NAME: self.data_files}

    def _execute(self, file: ScriptFile, module: ModuleType) -> None:
        """Parse one of the user's files and run it in a module. Every file goes through here."""
        if len(file.text) > MAX_SOURCE:
            cause = f"is too long. The limit is {MAX_SOURCE:,} characters."
            raise self.mistake(None, cause, code_name=file.code_name)
        try:
            if file.code is None:
                file.tree = ast.parse(file.text, file.code_name)
                changed = ast.parse(file.text, file.code_name)
                changed = with_hooks(with_paths_beside(_with_visible_loops(changed)))
                file.code = compile(changed, file.code_name, "exec", dont_inherit=True)
        except SyntaxError as error:
            cause = f"{error.msg}.".replace("?.", "?")
            advice = "Check the brackets, colons and indents, here and on the line above."
            raise self.mistake(error.lineno, cause, advice, file.code_name) from None
        except (ValueError, RecursionError) as error:
            raise self.mistake(None, f"is not Python: {error}", "", file.code_name) from None
        vars(module).update(
            __builtins__=self.builtins,
            __file__=str((self.data_files.folder or Path.cwd()) / file.path),
            __package__="" if module is self._main else package_of(file.path),
        )
        with IMPORT_LOCK:
            sys.modules[module.__name__] = module  # dataclasses look for it there
            try:
                exec(file.code, vars(module))
            finally:
                sys.modules.pop(module.__name__, None)

    def _defined_class(self) -> Any:
        ours = {
            each: None
            for each in self.globals.values()
            if inspect.isclass(each) and each.__module__ == self.code_name
        }
        classes = [each for each in ours if issubclass(each, self.base)]
        parents = {parent for each in classes for parent in each.__mro__[1:]}
        last = [each for each in classes if each not in parents]
        if len(last) == 1:
            return last[0]
        body = self.trees[self.code_name].body
        lines = [node.lineno for node in body if isinstance(node, ast.ClassDef)]
        line = lines[-1] if lines else None
        if last:
            names = " and ".join(each.__name__ for each in last)
            raise self.mistake(
                line, f"has more than one {self.noun}: {names}.", "Give each its own file."
            )
        base = self.base.__name__
        advice = f"Begin with `from neurolab import {base}`, and write `class My{base}({base}):`."
        raise self.mistake(line, f"no class here inherits from {base}.", advice)


@contextmanager
def _with_seeded_modules() -> Iterator[None]:
    """Make `random` and `np.random` give the same numbers whenever a user's files are run."""
    with IMPORT_LOCK, not_disturbing():
        before = random.getstate(), np.random.get_state()
        random.seed(0)
        np.random.seed(0)
        try:
            yield
        finally:
            random.setstate(before[0])
            np.random.set_state(before[1])


def _defines(statement: ast.stmt, name: str) -> bool:
    if isinstance(statement, ast.FunctionDef):
        return statement.name == name
    is_assignment = isinstance(statement, ast.Assign | ast.AnnAssign)
    return is_assignment and any(getattr(node, "id", "") == name for node in ast.walk(statement))


def _with_visible_loops(tree: ast.Module) -> ast.Module:
    """Add a statement to each `while`, since a tracer sees nothing of `while True: pass`."""
    for node in ast.walk(tree):
        if isinstance(node, ast.While):
            node.body.insert(0, ast.copy_location(ast.Expr(ast.List([], ast.Load())), node))
    return ast.fix_missing_locations(tree)
