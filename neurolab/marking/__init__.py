"""Marking a class: reading what students hand in, and scoring it under the teacher's rules.

`marks.mark_class` does the work. It finds files with `submissions`, reads each with `entries`,
scores it under `rules`, and compares the brains with `copies`. `repeats` evolves a run again.
"""
