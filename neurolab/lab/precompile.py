"""Run as a module, this fills the kernel cache and prints "done total" as it goes."""

import neurolab.lab.lab  # noqa: F401  (importing it declares every kernel)
from neurolab.core.kernels import compile_all

if __name__ == "__main__":
    compile_all(lambda done, total: print(done, total, flush=True))
