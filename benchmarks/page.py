"""A default run's web page: its size, time to write and frame rate. `page [PRESET...]`"""

import subprocess
import sys
import tempfile
from pathlib import Path

import psutil

import neurolab
from benchmarks._measure import describe_machine, seconds_of
from scripts._chromium import chromium, find_chromium

MOST_MEGABYTES, MOST_SECONDS, LEAST_FRAME_RATE = 2, 5, 30  # for the lander
# Counts the different frames that the page shows in three seconds, by its slider of time.
COUNT_FRAMES = """() => new Promise((done) => {
  const slider = document.querySelector(".clock input");
  const seen = new Set(), began = performance.now();
  const look = (now) => {
    seen.add(slider.value);
    if (now - began < 3000 && slider.value !== slider.max) requestAnimationFrame(look);
    else done(1000 * (seen.size - 1) / (now - began));
  };
  requestAnimationFrame(look);
})"""


def frame_rate(browser, path: Path, width: int, height: int, density: int) -> float:
    size = {"width": width, "height": height}
    page = browser.new_page(viewport=size, device_scale_factor=density, reduced_motion="reduce")
    page.goto(path.as_uri())
    page.get_by_role("button", name="Play").click()
    rate = page.evaluate(COUNT_FRAMES)
    page.close()
    return rate


def measure(name: str, folder: Path) -> bool:
    run, page = folder / f"{name}.nlrun", folder / f"{name}.html"
    neurolab.evolve(name, out=run)
    command = [sys.executable, "-m", "neurolab", "export", run, page, "--force", "--json"]
    before = sum(psutil.Process().cpu_times()[2:4])  # of child processes
    seconds = min(seconds_of(lambda: subprocess.check_output(command)) for _ in range(2))
    working = (sum(psutil.Process().cpu_times()[2:4]) - before) / 2
    megabytes = page.stat().st_size / 1e6
    with chromium() as browser:
        rates = [frame_rate(browser, page, *screen) for screen in ((1366, 768, 1), (390, 844, 3))]
    print(
        f"{name}: {megabytes:.2f} MB, written in {seconds:.1f} s with the command's start-up"
        f" ({working:.1f} s of processor time);"
        f" {rates[0]:.0f} frames/s at 1366×768 and {rates[1]:.0f} on a phone's screen, with no GPU",
        flush=True,
    )
    return megabytes < MOST_MEGABYTES and seconds < MOST_SECONDS and min(rates) >= LEAST_FRAME_RATE


def main(*names: str) -> None:
    if not find_chromium():
        sys.exit("This needs Chromium. Install it, or name one in NEUROLAB_CHROMIUM.")
    describe_machine()
    with tempfile.TemporaryDirectory() as folder:
        passed = {name: measure(name, Path(folder)) for name in names or ["lander"]}
    if not passed.get("lander", True):
        sys.exit(
            f"The lander's page must be under {MOST_MEGABYTES} MB, be written within"
            f" {MOST_SECONDS} s, and play at {LEAST_FRAME_RATE} frames a second or more."
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
