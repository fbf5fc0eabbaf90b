"""A user's code can be guarded in several threads at once, as the window's jobs do."""

import sys
from concurrent.futures import ThreadPoolExecutor

from neurolab.files.world_file import template_preset


def test_threads_begin_and_end_guarded_calls_at_the_same_time():
    script = template_preset("Phototaxis").experiment.world.program.script

    def call_often(thread):
        for _ in range(300):
            with script.running():
                pass
        return sys.gettrace()

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(3) as pool:
            assert list(pool.map(call_often, range(3))) == [None] * 3
    finally:
        sys.setswitchinterval(interval)
