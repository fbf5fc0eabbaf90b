"""Relational categorisation, after Williams, Beer and Gasser (2008)."""

import math

from neurolab import World, setting, shapes

BODY, RAY_LENGTH = 15, 220  # the agent's radius, and how far it sees
TOP, BOTTOM, FALL_SPEED = 260, 41, 3  # of a circle's centre, above the agent's
TOP_SPEED, FAR_ENOUGH = 5, 45
ANGLES = [math.radians(5 * ray) for ray in range(-3, 4)]
RAYS = [(math.sin(angle), math.cos(angle)) for angle in ANGLES]
FALL_TIME = (TOP - BOTTOM) / FALL_SPEED


def pairs(sizes):
    return [{"first": a, "second": b, "catch": b < a} for a in sizes for b in sizes if a != b]


class Relational(World):
    """Two circles fall in turn. Catch the second if it is the smaller, and otherwise avoid it."""

    title = "Relational categorisation"
    sensors = ("ray1", "ray2", "ray3", "ray4", "ray5", "ray6", "ray7")
    actuators = ("left", "right")
    time_step = 1.0
    steps = 300
    success = "correct"
    trials = pairs(range(20, 51, 5))  # diameters
    test_trials = pairs([20.5 + step for step in range(30)])

    pause: float = setting(20.0, "The time between the circles, with nothing to see.", 0, 150)

    def start(self):
        self.time, self.x, self.height = 0.0, 0.0, TOP
        self.radius = self.trial["first"] / 2

    def sense(self):
        return [self.nearness(sine, cosine) for sine, cosine in RAYS]

    def nearness(self, sine, cosine):
        """Return 0 where a ray meets nothing, rising to 1 where it meets the circle at once."""
        aside = self.x * cosine + self.height * sine
        if abs(aside) >= self.radius:
            return 0.0
        along = self.height * cosine - self.x * sine
        distance = along - math.sqrt(self.radius * self.radius - aside * aside) - BODY
        return max(0.0, 1 - distance / RAY_LENGTH)

    def step(self, left, right):
        self.time += self.time_step
        second_time = self.time - FALL_TIME - self.pause
        if self.time <= FALL_TIME:
            self.height = TOP - FALL_SPEED * self.time
        elif second_time < 0:
            self.height, self.radius = TOP, 0.0
        else:  # only now may the agent move, so it cannot store the first size in its position
            self.height, self.radius = TOP - FALL_SPEED * second_time, self.trial["second"] / 2
            self.x += TOP_SPEED * (right - left) * self.time_step
        self.done = second_time >= FALL_TIME

    def score(self):
        miss = min(abs(self.x) / FAR_ENOUGH, 1.0)
        fitness = 1 - miss if self.trial["catch"] else miss
        return {"fitness": fitness, "correct": fitness > 0.5}

    def draw(self):
        ends = [(self.x + 235 * sine, 235 * cosine) for sine, cosine in RAYS]
        return [
            *(shapes.Line([(self.x, 0), end], "faint") for end in ends),
            shapes.Disc(0, self.height, self.radius, "accent"),
            shapes.Disc(self.x, 0, BODY, "body"),
        ]
