"""Salt klinotaxis in C. elegans, after Izquierdo and Lockery (2010)."""

import math

from neurolab import World, setting, shapes

SPEED = 0.022  # cm/s
SWEEP_PERIOD = 4.2  # seconds for the head to swing to both sides
RECENT, EARLIER = 0.5, 1.5  # seconds over which the sensory cells average the salt
PIROUETTES = 0.004  # random changes of heading, per second


class Klinotaxis(World):
    """A worm with one salt sensor must steer up a gradient by the sweeps of its head."""

    title = "Salt klinotaxis"
    sensors = ("on", "off", "sweep")
    actuators = ("dorsal", "ventral")
    time_step = 0.1
    steps = 5000
    episodes = 16
    success = "arrived"

    distance: float = setting(4.5, "From the start to the peak.", 0.5, 10, "cm")
    turning: float = setting(2.0, "How fast a full bend of the neck turns it.", 0, 5, "rad/s")
    gaussian: bool = setting(False, "A bell-shaped gradient, in place of a cone.")

    def start(self):
        self.x, self.y = -self.distance, 0.0
        self.heading = self.random.uniform(0, math.tau)
        self.phase = self.random.uniform(0, math.tau)
        self.steepness = self.random.uniform(0.1, 1.0)
        self.gap = self.nearest = self.distance
        self.recent = self.earlier = self.salt()
        self.bend, self.since_swing = 0.0, SWEEP_PERIOD
        self.total_gap, self.count = 0.0, 0
        self.track = [(self.x, self.y)]

    def salt(self):
        if self.gaussian:
            return math.exp(-(self.gap**2) / (2 * 1.61**2))
        return -self.steepness * self.gap

    def sense(self):
        rise = 100 * (self.recent - self.earlier)
        return max(rise, 0.0), max(-rise, 0.0), math.sin(self.phase)

    def step(self, dorsal, ventral):
        dt, bend = self.time_step, dorsal - ventral
        self.since_swing = 0.0 if bend * self.bend < 0 else self.since_swing + dt
        self.bend = bend
        self.phase += math.tau * dt / SWEEP_PERIOD
        self.heading += self.turning * bend * dt
        if self.random.random() < PIROUETTES * dt:
            self.heading = self.random.uniform(0, math.tau)
        if self.since_swing < SWEEP_PERIOD:  # only a worm that undulates has thrust
            self.x += SPEED * math.cos(self.heading) * dt
            self.y += SPEED * math.sin(self.heading) * dt
        self.gap = math.sqrt(self.x * self.x + self.y * self.y)
        salt = self.salt()
        self.recent += (salt - self.recent) * dt / RECENT
        self.earlier += (salt - self.earlier) * dt / EARLIER
        self.nearest = min(self.nearest, self.gap)
        self.total_gap += self.gap
        self.count += 1
        if self.count % 10 == 0:
            self.track.append((self.x, self.y))

    def score(self):
        index = max(1 - self.total_gap / self.count / self.distance, 0.0)
        return {"fitness": index, "arrived": self.nearest < 0.1}

    def draw(self):
        rings = [shapes.Disc(0, 0, self.distance * k / 4, "accent", 0.08) for k in range(1, 5)]
        track = shapes.Line([*self.track, (self.x, self.y)], "body", 1.5)
        return [*rings, track, shapes.Disc(self.x, self.y, 0.06, "good")]
