import math

from neurolab import Brain, evolved, setting, sigmoid


class Tiring(Brain):
    """Neurons that tire: the longer one is active, the harder it is to keep it so."""

    title = "Neurons that tire"

    bias = evolved(-5, 5)
    tau = evolved(0.01, 0.5, "s", log=True)  # how quickly the potential follows the drive
    tiring = evolved(0, 4)  # how much fatigue holds the neuron back
    recovery: float = setting(1.0, "How long fatigue takes to build up or fade.", 0.05, 100, "s")

    state = {"potential": 0.0, "fatigue": 0.0}

    def start(self):
        # The share of the way to its goal that each variable goes in one step.
        self.leak = 1 - math.exp(-self.time_step / self.tau)
        self.fading = 1 - math.exp(-self.time_step / self.recovery)

    def step(self, drive):
        self.fatigue += self.fading * (self.output() - self.fatigue)
        self.potential += self.leak * (drive - self.potential)

    def output(self):
        return sigmoid(self.potential + self.bias - self.tiring * self.fatigue)
