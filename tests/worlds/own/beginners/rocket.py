# In the manner of a creative coder's smart rockets: a home-made Vector, and forces that add up.
from math import cos, pi, sin, sqrt

from neurolab import World, shapes


class Vector:
    def __init__(self, x=0, y=0):
        self.x = x
        self.y = y

    def __add__(self, other):
        return Vector(self.x + other.x, self.y + other.y)

    def __sub__(self, other):
        return Vector(self.x - other.x, self.y - other.y)

    def __mul__(self, n):
        return Vector(self.x * n, self.y * n)

    def mag(self):
        return sqrt(self.x**2 + self.y**2)

    def limit(self, most):
        m = self.mag()
        if m > most:
            self.x *= most / m
            self.y *= most / m

    def copy(self):
        return Vector(self.x, self.y)

    @staticmethod
    def fromAngle(angle):
        return Vector(cos(angle), sin(angle))


GRAVITY = Vector(0, -0.08)


def remap(value, lo1, hi1, lo2, hi2):
    return lo2 + (hi2 - lo2) * (value - lo1) / (hi1 - lo1)


class Rocket:
    maxSpeed = 5

    def __init__(self, x, y):
        self.pos = Vector(x, y)
        self.vel = Vector()
        self.acc = Vector()
        self.heading = pi / 2
        self.trail = []

    def applyForce(self, force):
        self.acc += force

    def update(self):
        self.vel += self.acc
        self.vel *= 0.98
        self.vel.limit(Rocket.maxSpeed)
        self.pos += self.vel
        self.acc *= 0
        self.trail.append(self.pos.copy())
        if len(self.trail) > 30:
            del self.trail[0]


class SmartRocket(World):
    """Fly to the target as soon as possible."""

    sensors = ("targetX", "targetY", "velX", "velY")
    actuators = ("thrust", "steer")
    steps = 180
    success = "completed"

    def start(self):
        self.rocket = Rocket(200, 20)
        self.target = Vector(self.random.uniform(40, 360), self.random.uniform(200, 360))
        self.recordDist = float("inf")
        self.completed = self.crashed = False
        self.frameCount = 0

    def sense(self):
        desired = (self.target - self.rocket.pos) * 0.01
        desired.limit(1)
        return desired.x, desired.y, self.rocket.vel.x / 5, self.rocket.vel.y / 5

    def step(self, thrust, steer):
        r = self.rocket
        r.heading += (remap(steer, 0, 1, pi, 0) - r.heading) * 0.3
        r.applyForce(GRAVITY)
        r.applyForce(Vector.fromAngle(r.heading) * (0.25 * thrust))
        r.update()
        self.frameCount += 1

        d = (self.target - r.pos).mag()
        if d < self.recordDist:
            self.recordDist = d
        if d < 16:
            self.completed = True
        if not (0 < r.pos.x < 400 and 0 < r.pos.y < 400):
            self.crashed = True
        self.done = self.completed or self.crashed

    def score(self):
        fitness = remap(self.recordDist, 0, 400, 1, 0)
        if self.completed:
            fitness += 2 - self.frameCount / self.steps
        if self.crashed:
            fitness *= 0.9
        return dict(fitness=fitness, completed=self.completed)

    def draw(self):
        r = self.rocket
        body = shapes.placed([(12, 0), (-8, 5), (-8, -5)], r.pos.x, r.pos.y, r.heading)
        out = [shapes.Disc(self.target.x, self.target.y, 16, "good"), shapes.Polygon(body, "body")]
        if len(r.trail) > 1:
            out.append(shapes.Line([(p.x, p.y) for p in r.trail], "flame"))
        return out
