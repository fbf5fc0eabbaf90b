"""A compiler for ordinary Python. It keeps Python's meaning, or else refuses the program.

It translates one entry function, with every call inlined, into LLVM's assembly language.
docs/compiler.md describes how it works.
"""
