"""A compiler for ordinary Python, which keeps Python's meaning or else declines.

It translates one entry function, with every call written out in place, into LLVM's assembly
language. docs/compiler.md describes how it works.
"""
