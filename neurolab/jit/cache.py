"""Where a kernel's machine code is kept.

numba misses an edit to a callee in another file. So a kernel's folder is named for the processor,
for its module's source, and for the source of every module of the package that this imports.
"""

import hashlib
import os
import re
import sys
from functools import cache
from pathlib import Path
from typing import Any

import numba
import platformdirs
from llvmlite import binding
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

PACKAGE = Path(__file__).parents[1]
CPU_FEATURES: str = (
    binding.get_host_cpu_features().flatten()
    if numba.config.CPU_FEATURES is None
    else numba.config.CPU_FEATURES
)
_IMPORT = re.compile(r"^\s*(?:from|import) neurolab\.([\w.]+)(?: import (\([^)]*|.*))?", re.M)


class QuickCache(FunctionCache):
    """Numba's cache, which loads a function without first importing all that compiling needs."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        rtsys.initialize(context)  # the allocator
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, context)


def cache_folder() -> Path:
    folder = os.environ.get("NEUROLAB_CACHE")
    return Path(folder) if folder else platformdirs.user_cache_path("neurolab", appauthor=False)


def folder_for(source: Path, name: str) -> Path:
    """Return the cache folder of the kernel `name`, which the package's file `source` defines."""
    return cache_folder() / "kernels" / f"{name}-{_fingerprint(source)}"


@cache
def _fingerprint(source: Path) -> str:
    identity = (str(PACKAGE), sys.version, numba.__version__, numba.config.CPU_NAME, CPU_FEATURES)
    found, waiting = set(), [source]
    while waiting:
        if (path := waiting.pop()) not in found:
            found.add(path)
            waiting += _read(path)[1]
    digests = sorted(_read(path)[0] for path in found)
    return hashlib.sha256(repr((identity, digests)).encode()).hexdigest()[:16]


@cache
def _read(source: Path) -> tuple[str, list[Path]]:
    """Return a file's hash, and the files of the package that it imports."""
    content, imported = source.read_bytes(), []
    for module, names in _IMPORT.findall(content.decode()):
        place = PACKAGE.joinpath(*module.split("."))
        if not place.is_dir():
            imported.append(place.with_suffix(".py"))
            continue
        for name in re.findall(r"\w+", names):
            inner = place / f"{name}.py"
            imported.append(inner if inner.exists() else place / "__init__.py")
    return hashlib.sha256(content).hexdigest(), [path for path in imported if path.exists()]
