"""Wiring by hand: named neurons, listed synapses, and genes that are fixed, bounded or tied.

It works on the `Network` that a brain's `connect` returns, so a kind of brain needs no code for it.
"""
