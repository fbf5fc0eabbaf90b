import math

from neurolab import Brain, evolved, setting


class Spiking(Brain):
    """Neurons that leak, integrate and fire. Each spike is sent as a pulse that fades."""

    title = "Spiking neurons"

    current = evolved(-3, 6)  # a steady input; above 1, the neuron fires by itself
    tau = evolved(0.02, 0.3, "s", log=True)  # of the membrane
    pulse_time: float = setting(0.06, "How long a spike's pulse takes to fade.", 0.001, 10, "s")

    state = {"pulse": 0.0, "voltage": 0.0}

    def start(self):
        self.leak = 1 - math.exp(-self.time_step / self.tau)
        self.fading = 1 - math.exp(-self.time_step / self.pulse_time)

    def step(self, drive):
        self.voltage += self.leak * (drive + self.current - self.voltage)
        spike = 0.0
        if self.voltage >= 1.0:
            self.voltage, spike = 0.0, 1.0
        self.pulse += self.fading * (spike - self.pulse)

    def output(self):
        return self.pulse
