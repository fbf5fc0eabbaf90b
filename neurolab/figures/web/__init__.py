"""Pages for the web: single files that need no server and no network.

A `Page` is a list of parts. `parts` has those made of words, and `player` those that move.
"""
