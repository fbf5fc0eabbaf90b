"""Speed, memory and many-seed checks. Run one with `python3 scripts/run.py benchmark NAME`."""
