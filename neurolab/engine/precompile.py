"""Run as a module, this fills the kernel cache and prints "done total" as it goes."""

import neurolab.engine.evolution  # noqa: F401  (importing it declares every kernel)
from neurolab.core.kernels import compile_all, reporting_to

if __name__ == "__main__":
    with reporting_to(lambda done, total: print(done, total, flush=True)):
        compile_all()
