import os
import sys

# `python -m` lets any file in the current folder stand in for a library, and such a file may have
# come with somebody's preset. The `neurolab` command does not look there either.
if sys.path[0] == os.getcwd() != os.path.dirname(os.path.dirname(__file__)):
    del sys.path[0]

from neurolab.cli import main

main()
