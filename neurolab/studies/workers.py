"""Where a study's runs happen: on this machine's cores, or on a Dask cluster."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from neurolab.core.cancel import Cancel
from neurolab.core.errors import NeurolabError, import_extra
from neurolab.core.registry import providers_of
from neurolab.engine.evaluators.threads import default_threads
from neurolab.files.preset import Preset, format_preset
from neurolab.studies import trial
from neurolab.studies.trial import RunResult
from neurolab.worlds.capabilities import Programmed

_SECONDS_TO_CONNECT = 4
_SECONDS_FOR_A_WORKER = 10


@dataclass(frozen=True)
class Workers:
    """A pool that does a study's runs: threads here, or a cluster."""

    submit: Callable[[Preset], Future[RunResult]]
    room: Callable[[], int]  # how many runs to have out at once
    address: str = ""  # of the scheduler, if they are on other machines

    def result_of(self, future: Future[RunResult]) -> RunResult:
        """Return a finished run, or raise if its worker has another version of neurolab."""
        if error := future.exception():
            return trial.failure(error)
        result = future.result()
        # A worker may join the cluster after the first check, so every run carries the proof.
        if self.address and result.get("code") != trial.version():
            raise _other_code(self.address, {result.get("code", "0.2.0 or earlier")})
        return result


@contextmanager
def local_workers(count: int | None, cancel: Cancel) -> Iterator[Workers]:
    """Provide a pool of threads, which run in parallel because kernels release the GIL."""
    count = count or default_threads()
    with ThreadPoolExecutor(count, "study") as pool:
        try:
            yield Workers(
                lambda preset: pool.submit(trial.run_trial, format_preset(preset), cancel),
                lambda: count + 1,
            )
        except BaseException:
            cancel.set()
            raise


@contextmanager
def dask_workers(address: str) -> Iterator[Workers]:
    distributed = import_extra("distributed", "cluster")
    # Made in two steps, because a client that fails to connect leaves its thread running.
    client = distributed.Client.__new__(distributed.Client)
    try:
        client.__init__(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError) as error:
        client.close()
        client._loop_runner.stop()  # `close` skips this once the connection has been given up
        raise NeurolabError(f"{address}: no Dask scheduler answers there ({error})") from None
    with client:
        _check_workers(client, address)
        executor = client.get_executor(pure=False)

        def submit(preset: Preset) -> Future[RunResult]:
            for part in map(type, preset.experiment.parts):
                if part.__module__ == "__main__":
                    raise NeurolabError(
                        f"a cluster cannot import {part.__name__} from a script or notebook. Move"
                        " it to a module that each machine has, and import that."
                    )
            code = Programmed.of(preset.experiment.world)
            is_trusted = code is not None and code.is_trusted
            providers = list(filter(None, providers_of(preset.experiment.parts)))
            return executor.submit(
                trial.run_trial, format_preset(preset), None, is_trusted, providers
            )

        def room() -> int:
            if client.status != "running":
                raise NeurolabError(
                    f"{address}: the scheduler has gone. Run the study again to go on."
                )
            return 2 * sum(client.nthreads().values()) + 1

        try:
            yield Workers(submit, room, address)
        except OSError as error:
            raise NeurolabError(
                f"{address}: the scheduler has gone ({error}). Run the study again to go on."
            ) from None
        finally:
            executor.shutdown(wait=False)


def _check_workers(client: Any, address: str) -> None:
    deadline = time.monotonic() + _SECONDS_FOR_A_WORKER
    while not client.nthreads():
        if time.monotonic() > deadline:
            raise NeurolabError(
                f"{address}: the scheduler has no workers. Start one: dask worker {address}"
            )
        time.sleep(0.2)
    try:
        versions = set(client.run(trial.version).values())
    except Exception as error:  # whatever importing neurolab raised over there
        raise NeurolabError(
            f"{address}: its workers cannot run neurolab ({error}). Install it on each."
        ) from None
    if others := versions - {trial.version()}:
        raise _other_code(address, others)


def _other_code(address: str, versions: set[str]) -> NeurolabError:
    return NeurolabError(
        f"{address}: a worker runs other code, neurolab {' and '.join(sorted(versions))}, and this"
        f" is {trial.version()}. Install this same neurolab on every machine, restart the workers,"
        " and run the study again."
    )
