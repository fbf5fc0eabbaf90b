import os
import subprocess
import sys

DRAW = "from neurolab.core.seeding import uniform; print(uniform(1, 2))"


def draw(cache):
    environment = os.environ | {"NEUROLAB_CACHE": str(cache)}
    return subprocess.check_output([sys.executable, "-c", DRAW], env=environment)


def test_a_cut_or_unwritable_cache_costs_only_time(tmp_path):
    expected = draw(tmp_path)
    files = list(tmp_path.rglob("*.nb[ci]"))
    assert files
    for path in files:
        path.write_bytes(path.read_bytes()[:40])
    assert draw(tmp_path) == expected
    assert all(path.stat().st_size > 40 for path in files)
    (tmp_path / "a file").touch()
    assert draw(tmp_path / "a file" / "cache") == expected
