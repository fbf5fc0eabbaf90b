"""Lists, dicts, built-ins, `math` and NumPy, written in the Python that the compiler takes.

This code is only ever compiled, never run. A test such as `isinstance` is settled while compiling
wherever it can be, and the branch that is not taken is then never looked at. A loop over a tuple is
unrolled. To raise is to give up, after which Python itself raises the real error.

A class stands in for the real ones that it `imitates`, and the user's code can reach only the names
that those have. A dataclass is a value, with no place in the heap.
"""
