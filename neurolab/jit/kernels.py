"""Decorators for compiled code. Signatures come from annotations; compiling waits for first use."""

import shutil
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from pkgutil import resolve_name
from typing import Annotated, Any, ParamSpec, TypeVar, get_type_hints

import numba
import numpy as np
from llvmlite import binding
from numba.core import types
from numba.core.ccallback import CFunc
from numba.core.errors import NumbaError

from neurolab.jit.cache import PACKAGE, QuickCache, folder_for
from neurolab.jit.rows import Rows, RowsType

Vector32 = Annotated[np.ndarray, types.float32[::1]]
Matrix32 = Annotated[np.ndarray, types.float32[:, ::1]]
Cube32 = Annotated[np.ndarray, types.float32[:, :, ::1]]
Vector64 = Annotated[np.ndarray, types.float64[::1]]
Matrix64 = Annotated[np.ndarray, types.float64[:, ::1]]
Cube64 = Annotated[np.ndarray, types.float64[:, :, ::1]]
SignedBytes = Annotated[np.ndarray, types.int8[::1]]
Indices = Annotated[np.ndarray, types.int64[::1]]
IndexMatrix = Annotated[np.ndarray, types.int64[:, ::1]]

_Params = ParamSpec("_Params")
_Result = TypeVar("_Result")
_SCALARS = {int: types.int64, float: types.float64, bool: types.boolean, type(None): types.void}
_ACROSS = "-across"
_compiling = threading.RLock()
_kernels: list["Kernel"] = []
_miss_handlers: list[Callable[["Kernel"], None]] = []


class _Waited(threading.local):
    seconds = 0.0


_waited = _Waited()


def inline(function: Callable[_Params, _Result]) -> Callable[_Params, _Result]:
    """Declare a helper function that only compiled code calls.

    It cannot allocate, and so counts no references. Each count is an atomic operation, and these
    would take most of a short episode's time.
    """
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "forceinline": True}
    return numba.njit(function, error_model="numpy", _nrt=False, **options)


class Kernel:
    """A compiled function that Python calls on arrays and numbers. It runs without the GIL.

    It makes no arrays, and so counts no references, which makes it quicker to call and compile.
    """

    allocates = False

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function, self.name = function, f"{function.__module__}.{function.__name__}"
        self._compiled: Any = None
        if self.is_cacheable:
            _kernels.append(self)

    @property
    def compiled(self) -> Any:
        if self._compiled is None:
            with _waiting():
                self._prepare()
        return self._compiled

    __call__: Any = compiled  # a method would add a Python call to each of a generation's kernels

    @cached_property
    def unchecked(self) -> Any:
        """The function without its slow check of the arguments' types. A wrong type crashes it."""
        return self.compiled.overloads[self.compiled.signatures[0]].entry_point

    @property
    def is_cacheable(self) -> bool:
        """Whether the kernel is the package's own, and so can be cached on disk.

        Other code is compiled at each launch, since an edit to it or its imports would go
        unnoticed.
        """
        return self._source.is_relative_to(PACKAGE)

    @property
    def is_cached(self) -> bool:
        return self.is_cacheable and (self._folder / "done").exists()

    @cached_property
    def argument_types(self) -> list[Any]:
        return list(get_type_hints(self.function, include_extras=True).values())[:-1]

    @property
    def _folder(self) -> Path:
        return folder_for(self._source, self.name.removeprefix("neurolab."))

    @property
    def _source(self) -> Path:
        return Path(self.function.__code__.co_filename)

    def _prepare(self) -> None:
        if self.is_cacheable and not self.is_cached:
            for handle in list(_miss_handlers):
                handle(self)
        with _alone():
            if self._compiled is None:
                self._compiled = self._load_or_compile()

    def _load_or_compile(self) -> Any:
        if not self.is_cacheable:
            return self._compile(cache=False)
        try:
            return self._compile_cached()
        except NumbaError:
            raise
        except Exception:  # a cut cache file raises almost anything, on every launch
            shutil.rmtree(self._folder, ignore_errors=True)
        try:
            return self._compile_cached()
        except OSError:  # a full or read-only disk costs time, nothing more
            return self._compile(cache=False)

    def _compile_cached(self) -> Any:
        self._folder.mkdir(parents=True, exist_ok=True)
        previous, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(self._folder)
        try:
            compiled = self._compile(cache=True)
            (self._folder / "done").touch()
            return compiled
        finally:
            numba.config.CACHE_DIR = previous

    def _compile(self, cache: bool) -> Any:
        options = {"nogil": True, "error_model": "numpy", "_nrt": self.allocates}
        dispatcher = numba.njit(self.function, **options)
        if cache:
            dispatcher._cache = QuickCache(self.function)
        dispatcher.compile(self._signature())
        dispatcher.disable_compile()
        return dispatcher

    def _signature(self) -> Any:
        hints = get_type_hints(self.function, include_extras=True)
        *arguments, result = map(_numba_type, hints.values())
        return result(*arguments)


class AllocatingKernel(Kernel):
    """A kernel that may create arrays."""

    allocates = True


class StepKernel(Kernel):
    """A compiled function, such as one step of a world or a brain, that other kernels call.

    It takes pointers and rows of SIMD lanes. The compiled loop that plays episodes calls it by its
    address.
    """

    @property
    def address(self) -> int:
        return self.compiled.address

    @cached_property
    def across_genomes(self) -> "StepKernel":
        """The form of a brain's kernel that runs a different genome in each lane.

        Each lane gives the same bits as its genome would alone.
        """
        return _AcrossGenomes(self.function)

    def _compile(self, cache: bool) -> Any:
        signature = self._signature()
        callback = CFunc(
            self.function, (signature.args, signature.return_type), {}, {"error_model": "numpy"}
        )
        if cache:
            callback._cache = QuickCache(self.function)
        callback.compile()
        return callback


class _AcrossGenomes(StepKernel):
    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self.name += _ACROSS

    def _signature(self) -> Any:
        return types.void(RowsType(), *super()._signature().args[1:])


kernel = Kernel
allocating_kernel = AllocatingKernel
step_kernel = StepKernel


def _numba_type(hint: Any) -> types.Type:
    if hasattr(hint, "__metadata__"):
        return hint.__metadata__[0]
    if issubclass(hint, Rows):
        return RowsType(hint.names)
    if issubclass(hint, tuple):
        fields = [
            _numba_type(field) for field in get_type_hints(hint, include_extras=True).values()
        ]
        return types.BaseTuple.from_types(fields, hint)
    return _SCALARS[hint]


@contextmanager
def compiling() -> Iterator[None]:
    """Hold the lock that lets one thread compile at a time, and count the time as waited."""
    with _waiting(), _alone():
        yield


@contextmanager
def _waiting() -> Iterator[None]:
    began, before = time.perf_counter(), _waited.seconds
    try:
        yield
    finally:
        _waited.seconds = before + time.perf_counter() - began


@contextmanager
def _alone() -> Iterator[None]:
    with _compiling:
        # Kernels' loops are short. Unrolling them slows both the code and its compiling.
        binding.set_option("neurolab", "-unroll-runtime=false")
        try:
            yield
        finally:
            binding.set_option("neurolab", "-unroll-runtime=true")


def seconds_waited() -> float:
    """Return this thread's time in compiling and loading kernels, for timings to leave out."""
    return _waited.seconds


def all_kernels() -> list[Kernel]:
    """Return the package's kernels that have been imported so far."""
    return list(_kernels)


def kernels_in(*modules: str) -> list[Kernel]:
    return [each for each in _kernels if each.function.__module__ in modules]


def kernel_named(name: str) -> Kernel:
    found = resolve_name(name.removesuffix(_ACROSS))
    return found.across_genomes if name.endswith(_ACROSS) else found


def declare_across_genomes(*kernels: StepKernel) -> None:
    """Register these kernels' one-genome-per-SIMD-lane forms, for a first launch to compile."""
    for each in kernels:
        _ = each.across_genomes


@contextmanager
def on_cache_miss(handle: Callable[[Kernel], None]) -> Iterator[None]:
    """Within this block, call `handle` before compiling any kernel that is not in the cache."""
    _miss_handlers.append(handle)
    try:
        yield
    finally:
        _miss_handlers.remove(handle)
