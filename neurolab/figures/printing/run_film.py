"""The picture in a film of a whole run: the world, beside the weights and the fitness."""

from functools import lru_cache

from matplotlib import rcParams
from matplotlib.figure import Figure
from matplotlib.transforms import offset_copy

from neurolab.core.palette import Palette
from neurolab.core.shapes import Scene
from neurolab.engine.replay import Agent, Replay
from neurolab.figures.printing.animation import Clip, Shots, gauge_readings, outcome_of
from neurolab.figures.printing.film_plan import RunFilm
from neurolab.figures.printing.pages import draw_upright_colour_bar
from neurolab.figures.printing.printer import draw_key
from neurolab.figures.printing.stage import Shot
from neurolab.figures.shown_weights import learns
from neurolab.figures.weights import weights_chart

_ASPECT = 0.5625  # a slide's
_NOTABLE_SPEED = 1.25  # a film says so where it plays an episode this much faster than real time


def run_clip(film: RunFilm, limit: float, heading: str, colours: Palette) -> Clip:
    """Animate a run, with its weights on a colour scale that ends at `limit`."""

    # These return the same scene for as long as it is on show, so that it is drawn only once.
    @lru_cache(1)
    def weights_of(agent: Agent) -> Scene:
        return weights_chart(agent.experiment, agent.genes, limit)

    @lru_cache(1)
    def learned_by(replay: Replay, step: int) -> Scene:
        agent = replay.agent
        return weights_chart(agent.experiment, agent.genes, limit, learned=replay.genes_at(step))

    curves_up_to, scene_of = lru_cache(1)(film.curves_up_to), lru_cache(1)(Replay.scene)

    def arrange(figure: Figure) -> Shots:
        if heading:
            figure.suptitle(heading, x=0.01, ha="left")
        grid = figure.add_gridspec(2, 3, width_ratios=(1.45, 1, 0.035), height_ratios=(1.25, 1))
        world, weights = figure.add_subplot(grid[:, 0]), figure.add_subplot(grid[0, 1])
        fitness = figure.add_subplot(grid[1, 1:])
        weights.tick_params(length=0, pad=2)
        for axis in (weights.xaxis, weights.yaxis, fitness.xaxis, fitness.yaxis):
            axis.label.set_fontsize("small")
        fitness.tick_params(labelsize="small")
        draw_upright_colour_bar(figure.add_subplot(grid[0, 2]), limit, colours)
        draw_key(fitness, film.curves, colours, is_above=True)
        on_world, line = world.transAxes, rcParams["font.size"]
        caption = world.set_title("", weight="bold", pad=1.7 * line)  # above the score
        score = figure.text(
            0, 1, "", transform=offset_copy(on_world, figure, 0, line / 2, "points")
        )
        gauges = figure.text(0.98, 0.98, "", transform=on_world, va="top", ha="right", size="small")
        speed = figure.text(0.02, 0.98, "", transform=on_world, va="top", size="small")
        badge = {"color": colours.paper, "alpha": 0.85, "boxstyle": "round"}
        ending = figure.text(
            0.5, 0.05, "", transform=on_world, ha="center", weight="bold", bbox=badge
        )

        def shot(number: int) -> Shot:
            frame = film.frames[number]
            scene = scene_of(frame.replay, frame.step)
            is_over = frame.step == len(frame.replay.trajectory) - 1
            # Between two episodes, the weights are those of generations that are not played.
            is_played = frame.agent.identity == frame.replay.agent.identity
            is_learning = is_played and learns(frame.agent.experiment)
            heatmap = (
                learned_by(frame.replay, frame.step) if is_learning else weights_of(frame.agent)
            )
            return Shot(
                {
                    weights: heatmap,
                    fitness: curves_up_to(frame.generation),
                    world: scene,
                },
                captions={caption: frame.caption, score: frame.score},
                overlays={
                    gauges: gauge_readings(scene),
                    speed: f"{round(frame.speed, 1):g}× speed" * (frame.speed >= _NOTABLE_SPEED),
                    ending: outcome_of(frame.replay) if is_over else "",
                },
            )

        return shot

    count, experiment = len(film.frames), film.frames[-1].agent.experiment
    return Clip(experiment, arrange, count, typical_frame=count - 1, aspect=_ASPECT)
