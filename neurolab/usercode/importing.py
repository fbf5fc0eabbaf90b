"""The `import` statement as a world's code sees it."""

import ast
import builtins
import importlib.util
import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from types import CodeType, ModuleType
from typing import Any

from neurolab.usercode.causes import StrayModuleError
from neurolab.usercode.randomness import SEEDED_MODULES
from neurolab.usercode.siblings import stray_module

IMPORT_LOCK = threading.RLock()  # the copies of a script use the same names in `sys.modules`


@dataclass(eq=False)
class ScriptFile:
    """One of a world's files of code. The copies of a script share it."""

    path: str  # from the world's folder
    text: str
    code_name: str  # the `co_filename` of its code
    tree: ast.Module | None = None  # as it was written; None until it is first imported
    code: CodeType | None = None


Files = Mapping[str, ScriptFile]  # a world's files, by their code names


def trees_of(files: Files) -> dict[str, ast.Module]:
    """Return the unmodified syntax tree of each imported file, keyed by its `co_filename`."""
    return {name: each.tree for name, each in files.items() if each.tree}


class Importer:
    """Imports a world's own modules from its sources, and any others in the usual way.

    Attributes:
        modules: The world's modules that have been imported, by name, without the main one.
    """

    def __init__(
        self,
        main: ModuleType,
        main_path: str,
        by_module: Mapping[str, ScriptFile],
        execute: Callable[[ScriptFile, ModuleType], None],
    ) -> None:
        self._main, self._main_path = main, main_path
        self._by_module, self._execute = by_module, execute
        self.modules: dict[str, ModuleType] = {}

    def load(
        self,
        name: str,
        globals: Mapping[str, Any] | None = None,
        locals: Mapping[str, Any] | None = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> ModuleType:
        """Import as Python does, but take the world's own modules from its sources."""
        if level:
            package = (globals or {}).get("__package__")
            if not package:
                raise ImportError("a relative import works only inside a package: remove the dot")
            name = importlib.util.resolve_name("." * level + name, package)
        top = name.partition(".")[0]
        if f"{name}.py" == self._main_path and globals is not vars(self._main):
            return self._main
        if not self._has_module(top):
            if stray := stray_module(top):
                raise StrayModuleError(stray.name)
            module = builtins.__import__(name, globals, locals, fromlist or (), 0)
            return SEEDED_MODULES.get(module.__name__, module)
        module = self._own_module(name)
        for wanted in fromlist or ():
            for each in getattr(module, "__all__", ()) if wanted == "*" else [wanted]:
                if not hasattr(module, each) and self._has_module(f"{name}.{each}"):
                    self._own_module(f"{name}.{each}")
        return module if fromlist else self._own_module(top)

    def _has_module(self, name: str) -> bool:
        """Check for a module or a package of the world's, which needs no `__init__.py`."""
        return any(each == name or each.startswith(f"{name}.") for each in self._by_module)

    def _own_module(self, name: str) -> ModuleType:
        parent_name, _, last = name.rpartition(".")
        with IMPORT_LOCK:
            parent = self._own_module(parent_name) if parent_name else None
            if name in self.modules:
                return self.modules[name]
            if not self._has_module(name):
                raise ModuleNotFoundError(f"No module named {name!r}", name=name)
            module = self.modules[name] = ModuleType(f"{self._main.__name__}.{name}")
            try:
                if name in self._by_module:
                    self._execute(self._by_module[name], module)
            except BaseException:
                del self.modules[name]
                raise
            if parent:
                setattr(parent, last, module)
            return module
