"""Finding the modules that a world imports from its own folder, without running any of them."""

import ast
import importlib.util
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache
from importlib.machinery import PathFinder
from pathlib import Path

from neurolab.core.errors import NeurolabError
from neurolab.usercode.sources import MAX_MODULES, Sources

# A file beside a world never stands in for one of these.
_RESERVED = {"neurolab", "numpy", "math", "random", "os", "__future__", *sys.builtin_module_names}
# Python puts the folder of the script that it runs first on its path.
_SCRIPT_FOLDER = sys.path[:1]


def sources_in(folder: Path | None, file: str, source: str) -> Sources:
    """Return a world's text with that of each module that it imports from `folder`."""
    source = source.replace("\r\n", "\n").replace("\r", "\n")
    if folder is None:
        return Sources(file, source)
    folder = folder.resolve()
    modules = _gather(folder, file, source, lambda path: None)
    return Sources(file, source, tuple(sorted(modules.items())), folder=folder)


def paths_to_watch(folder: Path, file: str, source: str) -> list[Path]:
    """Return every path at which a new or edited file would change the world's modules."""
    paths: list[Path] = []
    with suppress(NeurolabError):  # opening the world reports the error
        _gather(folder, file, source, paths.append)
    return paths


def module_name(path: str) -> str:
    """Return the name that a module is imported by, such as "parts.wheel" for parts/wheel.py."""
    return path.removesuffix(".py").removesuffix("/__init__").replace("/", ".")


def package_of(path: str) -> str:
    """Return the package from which a module's relative imports start."""
    return ".".join(path.split("/")[:-1])


def stray_module(name: str) -> Path | None:
    """Return the file that importing `name` would run only because of where Python was started.

    Anybody may have put a file in the current folder, such as whoever sent a preset.
    """
    if name in sys.modules or (spec := importlib.util.find_spec(name)) is None:
        return None
    places = spec.submodule_search_locations or [str(spec.origin) if spec.has_location else ""]
    chosen = {
        Path(each).resolve() for each in os.getenv("PYTHONPATH", "").split(os.pathsep) if each
    }
    casual = {Path(each).resolve() for each in ["", *_SCRIPT_FOLDER]} - chosen
    for place in (Path(each) for each in places if each):
        if place.parent.resolve() in casual and not _is_installed(name, place):
            return place
    return None


def _is_installed(name: str, place: Path) -> bool:
    from importlib.metadata import packages_distributions  # slow to import, and seldom needed

    libraries = (
        Path(os.__file__).parent,
        *(Path(each) for each in sys.path if "-packages" in each),
    )
    return place.parent in libraries or (place.is_dir() and name in packages_distributions())


def _gather(folder: Path, file: str, source: str, note: Callable[[Path], None]) -> dict[str, str]:
    """Return the text of each module by its path. `note` is told of each path that is tried."""
    modules: dict[str, str] = {}
    waiting = [(source, "")]
    while waiting:
        for name in _imported_names(*waiting.pop()):
            for path in _files_of(name, folder, note):
                if path in modules or path == file:
                    continue
                if len(modules) == MAX_MODULES:
                    raise NeurolabError(
                        f"{file}: imports more than {MAX_MODULES} modules from its folder. Move"
                        " the library out of that folder, and install it."
                    )
                modules[path] = _read(folder, path)
                waiting.append((modules[path], package_of(path)))
    return modules


def _files_of(name: str, folder: Path, note: Callable[[Path], None]) -> Iterator[str]:
    """Yield the files that importing a dotted name would run, with the outermost package first."""
    parts = name.split(".")
    if parts[0] in _RESERVED or not all(map(str.isidentifier, parts)):
        return
    for depth in range(1, len(parts) + 1):
        stem = "/".join(parts[:depth])
        package, module = f"{stem}/__init__.py", f"{stem}.py"
        note(folder / package)
        note(folder / module)
        if os.path.isfile(folder / package):
            yield package
        elif os.path.isfile(folder / module):
            yield module
            return
        elif not os.path.isdir(folder / stem) or (depth == 1 and _is_library(stem, folder)):
            return  # as in Python, a folder without __init__.py gives way to a library


def _is_library(name: str, folder: Path) -> bool:
    spec = PathFinder.find_spec(name, [each for each in sys.path if Path(each).resolve() != folder])
    return spec is not None and spec.has_location


def _read(folder: Path, path: str) -> str:
    try:
        return importlib.util.decode_source((folder / path).read_bytes())
    except OSError as error:
        raise NeurolabError(f"{path}: cannot be read ({error.strerror})") from None
    except (SyntaxError, ValueError):
        raise NeurolabError(f"{path}: is not text in UTF-8. Save it in that encoding.") from None


@lru_cache(256)
def _imported_names(source: str, package: str) -> tuple[str, ...]:
    """Return the dotted names that a module may import, from anywhere in its code."""
    try:
        waiting: list[ast.AST] = [ast.parse(source)]
    except (SyntaxError, ValueError, RecursionError):
        return ()  # running it reports the mistake
    names = []
    while waiting:
        node = waiting.pop()
        if isinstance(node, ast.Import):
            names += [each.name for each in node.names]
        elif isinstance(node, ast.ImportFrom):
            try:
                base = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
            except ImportError:
                continue
            wanted = [each.name for each in node.names]
            names += [base, *(f"{base}.{each}" for each in wanted)]
        elif isinstance(node, ast.If) and ast.unparse(node.test) == "__name__ == '__main__'":
            waiting += node.orelse  # a world is never the main program
        else:
            if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == "__all__":
                # `from package import *` imports the modules that this list names.
                listed = (each.value for each in ast.walk(node) if isinstance(each, ast.Constant))
                names += [f"{package}.{each!s}" for each in listed if package]
            waiting += ast.iter_child_nodes(node)
    return tuple(names)
