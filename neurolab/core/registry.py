"""Finding worlds, brains and searches by the name of their kind, including those of plug-ins.

A plug-in's module is imported only because the user installed it, registered its class, or listed
its file in NEUROLAB_PLUGINS. A name that was read from a preset or a run is only ever looked up.
"""

import inspect
import os
import re
import sys
import threading
import warnings
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from importlib import import_module, metadata, util
from operator import attrgetter
from pathlib import Path
from pkgutil import resolve_name
from types import ModuleType
from typing import Any, ClassVar, TypeVar, cast

from neurolab.core.errors import NeurolabError, NeurolabWarning, suggestion
from neurolab.core.settings import Component, as_table

PLUGIN_KEY = "plugin"  # the sub-table in which a file says where a part came from
_FILES_VARIABLE = "NEUROLAB_PLUGINS"
_Part = TypeVar("_Part", bound=Component)
_registries: dict[str, "Registry[Any]"] = {}
_discovery_lock = threading.RLock()


class UnknownKindError(NeurolabError):
    """A setting names a kind of world, brain or optimizer that is not built in or installed."""


class BrokenPluginError(NeurolabError):
    """A plug-in is installed, but its class cannot be loaded."""


class MissingPart(Component):
    """Stands in for a plug-in's part that a file names, where that plug-in cannot be loaded."""

    why_missing: ClassVar[str]  # says what to install
    source: ClassVar[str]  # the package or file that it comes from, if that is known


@dataclass(frozen=True)
class Provider:
    """Where another process finds a plug-in's class."""

    module: str
    class_name: str
    file: str

    def register(self) -> None:
        """Import the class, from its file if the module is not on the path, and register it."""
        is_on_path = self.module in sys.modules or util.find_spec(self.module.partition(".")[0])
        if not is_on_path and not os.path.isfile(self.file):
            raise NeurolabError(f"a worker lacks the plug-in {self.module}. Install it there too.")
        module = import_module(self.module) if is_on_path else _import_file(self.module, self.file)
        register(attrgetter(self.class_name)(module))


class Registry(Mapping[str, type[_Part]]):
    """The kinds of world, of brain or of optimizer, by name. Each is imported at first use.

    Plug-ins are looked for only when a name is not built in, or when all the names are listed.
    """

    def __init__(self, section: str, base: type[Any], built_in: Mapping[str, str]) -> None:
        """`built_in` gives each kind's module and class in our package, such as "lander:Lander"."""
        self.section, self.base = section, base
        self._package = f"neurolab.{section}s"  # also the name of the group of entry points
        self._built_in = built_in
        self._classes: dict[str, type[_Part]] = {}
        self._entry_points: dict[str, metadata.EntryPoint] | None = None
        _registries[section] = self

    def __getitem__(self, kind: str) -> type[_Part]:
        if kind not in self:
            raise KeyError(kind)
        if kind not in self._classes:
            place = self._built_in.get(kind)
            self._classes[kind] = (
                resolve_name(f"{self._package}.{place}") if place else self._load_installed(kind)
            )
        return self._classes[kind]

    def __contains__(self, kind: object) -> bool:
        return kind in self._built_in or kind in self._classes or kind in list(self)

    def __iter__(self) -> Iterator[str]:
        import_listed_files()
        return iter(dict.fromkeys([*self._built_in, *self._installed(), *self._classes]))

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def add(self, part: type[_Part]) -> None:
        """Register a plug-in's class, in place of any earlier plug-in of the same kind."""
        self._check(part)
        earlier = self._classes.get(part.kind, part)
        if earlier.__name__ != part.__name__:  # a notebook's cell that is run again keeps the name
            _warn(
                f"{_full_name(part)} replaces {_full_name(earlier)} as the {self.section}"
                f" {part.kind!r}. To keep both, give each its own kind."
            )
        self._classes[part.kind] = part

    def forget_plugins(self) -> None:
        """Drop the registered classes, and look for entry points again when next needed."""
        self._classes, self._entry_points = {}, None

    def import_built_in(self) -> None:
        for kind in self._built_in:
            _ = self[kind]

    def is_built_in(self, kind: str) -> bool:
        return kind in self._built_in

    def source_name(self, part: type[_Part]) -> str:
        """Return the package or file that a plug-in comes from, or "" for a script or notebook."""
        if distribution := self._distribution_of(part.kind):
            return distribution
        module = sys.modules.get(part.__module__)
        if module is None or module.__name__ == "__main__":
            return ""
        package = (module.__package__ or "").partition(".")[0]
        return package or Path(getattr(module, "__file__", None) or "").name

    def offered(self) -> dict[str, str]:
        """Return the title of each kind that a user can choose. Warn of broken plug-ins."""
        titles = {}
        for kind in self:
            try:
                if self[kind].is_offered:
                    titles[kind] = self[kind].title
            except BrokenPluginError as error:
                _warn(str(error))
        return titles

    def parse(self, values: Any) -> _Part:
        """Build the world, brain or optimizer that a table of settings describes.

        The table's `kind` chooses the class. The default is the first built-in one.
        """
        values = as_table(values, self.section)
        values.pop(PLUGIN_KEY, None)
        kind = str(values.pop("kind", next(iter(self._built_in)))).lower()
        if kind not in self:
            raise UnknownKindError(
                f"{self.section}.kind: there is no {self.section} called {kind!r:.40}."
                f" {suggestion(kind, self)} If it comes from a plug-in, install that first."
            )
        return self[kind].parse(values, self.section)

    def _installed(self) -> dict[str, metadata.EntryPoint]:
        if self._entry_points is None:
            usable: dict[str, metadata.EntryPoint] = {}
            for entry in metadata.entry_points(group=self._package):
                if self.is_built_in(entry.name) or usable.setdefault(entry.name, entry) != entry:
                    _warn(
                        f"{entry.value} is ignored, because there is already a {self.section}"
                        f" kind {entry.name!r}. Rename its kind and its entry point."
                    )
            self._entry_points = usable
        return self._entry_points

    def _distribution_of(self, kind: str) -> str:
        entry = self._installed().get(kind)
        return entry.dist.name if entry and entry.dist else ""

    def _load_installed(self, kind: str) -> type[_Part]:
        entry = self._installed()[kind]
        try:
            self._check(part := entry.load())
            if part.kind != kind:
                raise NeurolabError(f"its class has kind {part.kind!r}, unlike its entry point")
        except Exception as error:  # a plug-in's own code may raise anything
            raise BrokenPluginError(
                f"the {self.section} {kind!r} could not be loaded from {entry.value}"
                f" ({type(error).__name__}: {error}). Update or uninstall"
                f" {self._distribution_of(kind)}."
            ) from error
        return part

    def _check(self, part: Any) -> None:
        if not (isinstance(part, type) and issubclass(part, self.base)):
            raise NeurolabError(f"{part!r:.60} does not inherit from {_full_name(self.base)}")
        name, fields = part.__name__, cast(Any, part).model_fields
        constants = sorted(cast(Any, part).__class_vars__)
        if annotated := [each for each in constants if each in fields]:
            raise NeurolabError(f"{name}.{annotated[0]}: is not a setting. Remove its annotation.")
        needed = constants + (["episodes", "steps"] if self.section == "world" else [])
        lacking = [each for each in needed if not hasattr(part, each) and each not in fields]
        if lacking := lacking + sorted(cast(Any, part).__abstractmethods__):
            raise NeurolabError(f"{name} must define {', '.join(lacking)}")
        for key, problem in self._naming_and_setting_problems(part):
            raise NeurolabError(f"{name}.{key}: {problem}")

    def _naming_and_setting_problems(self, part: Any) -> Iterator[tuple[str, str]]:
        """Yield each attribute that files or the form could not handle, with the reason."""
        if not re.fullmatch(r"[a-z][a-z0-9_-]*", str(part.kind)):
            yield "kind", f"{part.kind!r} must be a name of lower-case letters, digits, - and _"
        if part.kind in self._built_in:
            yield "kind", f"{part.kind!r} is the name of a built-in {self.section}. Choose another."
        for key, field in part.model_fields.items():
            if key == PLUGIN_KEY:
                yield key, "files use that name. Rename it."
            if key != key.lower():
                yield key, "a setting's name must be in lower case. Rename it."
            if "choices" in (field.json_schema_extra or ()):
                yield key, 'annotate it as Literal["one", "other"], in place of giving choices'
        for each in part.describe():
            if each.type in (int, float) and None in (each.low, each.high):
                yield each.name, "give `setting` its least and its greatest value"


def register(part: type[_Part]) -> type[_Part]:
    """Add a kind of world, brain or search, so that presets, studies and the window can name it.

    It returns the class, so it also works as a decorator.

    Args:
        part: A subclass of `World` in `neurolab.worlds.base`, of `Brain` in
            `neurolab.brains.base`, or of `Optimizer` in `neurolab.optimizers.base`. Its `kind`
            must not be that of a built-in one.

    Example:
        from neurolab.optimizers.climber import Climber

        @neurolab.register
        class WideClimber(Climber):
            kind, title = "wide-climber", "Climber with many variations"
            variations: int = neurolab.setting(99, "How many meet the parent.", 1, 999)

        neurolab.evolve("lander", settings={"optimizer.kind": "wide-climber"}, generations=2)
    """
    # Importing a base class runs its package's `__init__`, so the right registry exists by now.
    for registry in _registries.values():
        if inspect.isclass(part) and issubclass(part, registry.base):
            registry.add(part)
            return part
    raise NeurolabError(
        f"{getattr(part, '__name__', part)!r:.60} cannot be registered. Give a subclass of"
        " neurolab.worlds.base.World, neurolab.brains.base.Brain or"
        " neurolab.optimizers.base.Optimizer. A subclass of neurolab.World needs no registering:"
        " give the class or its file to `evolve`."
    )


def providers_of(parts: Iterable[Component]) -> list[Provider | None]:
    """Return where a worker process can import each plug-in world, brain or optimizer from.

    The provider is None where no other process could import the class safely: it is defined in a
    function, a notebook or a script, or its module is still being imported.
    """
    providers: list[Provider | None] = []
    for part in map(type, parts):
        if part.__module__.startswith("neurolab."):
            continue
        module = sys.modules.get(part.__module__)
        spec = getattr(module, "__spec__", None)
        is_importable = (
            part.__module__ != "__main__"
            and getattr(module, part.__qualname__, None) is part
            and not getattr(spec, "_initializing", False)
        )
        file = spec.origin if spec and is_importable else None
        providers.append(Provider(part.__module__, part.__qualname__, file) if file else None)
    return providers


def import_listed_files() -> None:
    """Import each file in NEUROLAB_PLUGINS, once. The files register their own parts."""
    with _discovery_lock:
        _import_files(os.environ.get(_FILES_VARIABLE, ""))


@cache
def _import_files(listed: str) -> None:
    for file in filter(None, listed.split(os.pathsep)):
        path = Path(file).expanduser().resolve()
        name = "neurolab_plugin_" + re.sub(r"\W", "_", path.stem)
        try:
            if getattr(sys.modules.get(name), "__file__", None) != str(path):
                _import_file(name, str(path))
        except Exception as error:  # a plug-in's own code may raise anything
            _warn(f"{_FILES_VARIABLE}: {file} could not be loaded ({error})")


def _import_file(name: str, file: str) -> ModuleType:
    spec = util.spec_from_file_location(name, file)
    if spec is None or spec.loader is None:
        raise NeurolabError("it is not a .py file")
    module = sys.modules[name] = util.module_from_spec(spec)
    vars(spec)["_initializing"] = True  # as `import` marks it, for `providers_of`
    try:
        spec.loader.exec_module(module)
    except BaseException:
        del sys.modules[name]
        raise
    vars(spec)["_initializing"] = False
    return module


def _warn(message: str) -> None:
    warnings.warn(message, NeurolabWarning, stacklevel=2)


def _full_name(part: type) -> str:
    return f"{part.__module__}.{part.__name__}"
