"""The lander in plain Python, beside the built-in one and beside neat-python on the same class.

It first gives the cost of an uncompiled step, beside that of the bare class or environment.
"""

import runpy
from functools import partial

import neurolab
from benchmarks._measure import describe_machine, keep_to_one_core, least_seconds, race
from neurolab.core.folders import bundled_folder
from neurolab.engine.evaluators import evaluator_for
from neurolab.engine.evolution import Evolution
from neurolab.files.world_file import preset_of_source

TEMPLATE = bundled_folder("resources") / "worlds" / "lander.py"
CART_POLE = TEMPLATE.with_name("cart_pole.py")


def scoring_of(preset: neurolab.Preset):
    """A population from the middle of a run, with the built-in lander's eight neurons."""
    evolution = Evolution.start(preset.experiment.changed({"neurons": 8}), threads=1)
    evolution.run(60)
    evaluator, latest = evolution.evaluator, evolution.latest
    return lambda: evaluator.score(latest.population.genomes, latest.episodes).steps


def scoring_by_neat():
    """Its first networks, which have no hidden nodes and so are its quickest."""
    import neat  # here, so that the other figures need no peer installed

    from benchmarks._neat_peer import config_for

    lander = runpy.run_path(str(TEMPLATE))["Lander"]
    config = config_for(len(lander.sensors), len(lander.actuators))
    genomes = neat.Population(config, seed=1).population.values()
    networks = [neat.nn.FeedForwardNetwork.create(genome, config) for genome in genomes]

    def score() -> int:
        steps = 0
        for seed, network in enumerate(networks):
            world = lander(seed)
            world.start()
            for _ in range(world.steps):
                world.step(*((each + 1) / 2 for each in network.activate(world.sense())))
                steps += 1
                if world.done:
                    break
            world.score()
        return steps

    return score


def step_cost(work) -> float:
    """Return the microseconds of processor time for each of the steps that `work` counts."""
    return 1e6 * least_seconds(work, rounds=9) / work()


def step_cost_in_evaluator(preset: neurolab.Preset, generations: int) -> float:
    """Score a run's latest population in this process, where its time can be measured.

    Only a worker process is missing, and it runs this very code.
    """
    evolution = Evolution.start(preset.experiment, threads=1)
    evolution.run(generations)
    experiment, latest = preset.experiment, evolution.latest
    evaluator = evaluator_for(experiment, environment=experiment.world.environment())
    evaluator._is_in_worker = True
    return step_cost(lambda: evaluator.score(latest.population.genomes, latest.episodes).steps)


def step_bare_class(cart_pole) -> int:
    for seed in range(40):
        world = cart_pole(seed)
        world.start()
        for _ in range(world.steps):
            _, _, angle, spin = world.sense()
            world.step(1.0 if angle + spin > 0 else 0.0)
    return 40 * cart_pole.steps


def report_uncompiled_steps() -> None:
    source = CART_POLE.read_text("utf-8") + "\nCartPole.compiled = False\n"
    preset = preset_of_source(source, CART_POLE.name)
    bare = step_cost(partial(step_bare_class, runpy.run_path(str(CART_POLE))["CartPole"]))
    for generation in (1, 12):  # the first generation's episodes are short
        cost = step_cost_in_evaluator(preset, generation)
        print(
            f"uncompiled cart and pole, generation {generation:>2}: {cost:5.2f} µs a step,"
            f" {cost / bare:.2f}× the {bare:.2f} µs that it takes alone"
        )


if __name__ == "__main__":
    describe_machine()
    keep_to_one_core()
    report_uncompiled_steps()
    rivals = {
        "plain Python, compiled": scoring_of(neurolab.load(TEMPLATE)),
        "built-in": scoring_of(neurolab.load("lander")),
        "neat-python": scoring_by_neat(),
    }
    rates = {name: rivals[name]() / seconds for name, seconds in race(rivals, rounds=15).items()}
    ours = rates["plain Python, compiled"]
    for name, rate in rates.items():
        print(
            f"{name:<23} {rate / 1e6:7.2f} M steps/s; the compiled class makes {ours / rate:.3g}×"
        )
