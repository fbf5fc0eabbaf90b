"""The tools for compiled code: SIMD vectors, kernels, their cache, and a compiler for Python."""
