"""Turning a translated program into machine code, which is kept on disk for the next launch."""

import hashlib
import os
import secrets
import weakref
from contextlib import suppress
from pathlib import Path

import numba
from llvmlite import binding
from llvmlite.binding import newpassmanagers as passes

from neurolab.jit.cache import CPU_FEATURES, cache_folder
from neurolab.jit.kernels import compiling
from neurolab.jit.python.program import ENTRY

_MOST_FILES = 300  # each edit of a world leaves one, of some tens of kilobytes
_DIGEST_BYTES = 32

# llvmlite's pass managers inherit the wrong `_dispose`, and so leak a megabyte for each program.
for _manager in (passes.ModulePassManager, passes.FunctionPassManager):
    _manager._dispose = passes.NewPassManager._dispose


class MachineCode:
    """A program that is ready to run. Its `address` is good for as long as this object lives."""

    def __init__(self, text: str, vectorises: bool = False) -> None:
        with compiling():
            path = _cache_path(text + "; vectorised" * vectorises)
            code = _read(path)
            self.was_cached = code is not None
            if code is None:
                _write(path, code := _compiled(text, vectorises))
            context = binding.create_context()
            empty = binding.parse_assembly("", context)
            engine = binding.create_mcjit_compiler(empty, _target_machine())
            # The garbage collector frees objects in any order, and an engine crashes if its context
            # has gone first. At exit nothing is freed, since a thread may still be in the code.
            weakref.finalize(self, _free, engine, context).atexit = False
            engine.add_object_file(binding.ObjectFileRef.from_data(code))
            engine.finalize_object()
            self.address: int = engine.get_function_address(ENTRY)


def _free(engine: binding.ExecutionEngine, context: binding.ContextRef) -> None:
    engine.close()
    context.close()


def _processor() -> str:
    return numba.config.CPU_NAME or binding.get_host_cpu_name()


def _target_machine() -> binding.TargetMachine:
    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    target = binding.Target.from_triple(binding.get_process_triple())
    # These are the choices under which LLVM's just-in-time linker can place code anywhere.
    relocation = "static" if target.name.startswith("x86") else "default"
    return target.create_target_machine(
        _processor(), CPU_FEATURES, opt=2, reloc=relocation, codemodel="jitdefault", jit=True
    )


def _compiled(text: str, vectorises: bool) -> bytes:
    machine, context = _target_machine(), binding.create_context()
    with machine, context, binding.parse_assembly(text, context) as module:
        module.triple, module.data_layout = machine.triple, str(machine.target_data)
        module.verify()
        options = binding.create_pipeline_tuning_options(speed_level=2)
        # A world's loops are short, so these would cost more in compiling than they could save.
        options.loop_unrolling = options.slp_vectorization = False
        options.loop_vectorization = vectorises
        with (
            binding.create_pass_builder(machine, options) as builder,
            builder.getModulePassManager() as manager,
        ):
            manager.run(module, builder)
        return machine.emit_object(module)


def _cache_path(text: str) -> Path:
    """Name a file by all that its machine code depends on, so that it can never be stale."""
    identity = (binding.llvm_version_info, binding.get_process_triple(), _processor(), CPU_FEATURES)
    digest = hashlib.sha256(f"{identity}{text}".encode()).hexdigest()
    return cache_folder() / "programs" / digest[:32]


def _read(path: Path) -> bytes | None:
    """Return a file's machine code, or None if the file is missing or damaged."""
    with suppress(OSError):
        content = path.read_bytes()
        digest, code = content[:_DIGEST_BYTES], content[_DIGEST_BYTES:]
        if digest == hashlib.sha256(code).digest():
            with suppress(OSError):
                path.touch()
            return code
    return None


def _write(path: Path, code: bytes) -> None:
    with suppress(OSError):  # a full or read-only disk costs time, and nothing more
        path.parent.mkdir(parents=True, exist_ok=True)
        temporary = path.with_name(secrets.token_hex(8))
        temporary.write_bytes(hashlib.sha256(code).digest() + code)
        temporary.replace(path)
        for old in sorted(path.parent.iterdir(), key=os.path.getmtime)[:-_MOST_FILES]:
            old.unlink()
