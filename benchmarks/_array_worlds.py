"""Worlds that are each written twice: with small NumPy arrays, and with plain numbers.

The two of a pair do the same arithmetic in the same order, so their scores have the same bits.
"""

PUCK_ARRAYS = """
import numpy as np

import neurolab as nl


class Puck(nl.World):
    sensors = ["dx", "dy", "vx", "vy"]
    actuators = ["east", "north"]
    steps = 300

    def start(self):
        self.position = np.zeros(2)
        self.velocity = np.zeros(2)
        self.target = np.array([self.random.uniform(-4, 4), self.random.uniform(-4, 4)])
        self.total = 0.0

    def sense(self):
        return np.concatenate([(self.target - self.position) / 5, self.velocity])

    def step(self, east, north):
        force = 2 * np.array([east, north]) - 1
        self.velocity += (3 * force - 0.5 * self.velocity) * 0.05
        self.position = np.clip(self.position + self.velocity * 0.05, -5, 5)
        self.total += np.linalg.norm(self.target - self.position)

    def score(self):
        return -self.total
"""

PUCK_NUMBERS = """
import math

import neurolab as nl


class Puck(nl.World):
    sensors = ["dx", "dy", "vx", "vy"]
    actuators = ["east", "north"]
    steps = 300

    def start(self):
        self.x, self.y, self.vx, self.vy = 0.0, 0.0, 0.0, 0.0
        self.tx, self.ty = self.random.uniform(-4, 4), self.random.uniform(-4, 4)
        self.total = 0.0

    def sense(self):
        return (self.tx - self.x) / 5, (self.ty - self.y) / 5, self.vx, self.vy

    def step(self, east, north):
        self.vx += (3 * (2 * east - 1) - 0.5 * self.vx) * 0.05
        self.vy += (3 * (2 * north - 1) - 0.5 * self.vy) * 0.05
        self.x = min(max(self.x + self.vx * 0.05, -5.0), 5.0)
        self.y = min(max(self.y + self.vy * 0.05, -5.0), 5.0)
        dx, dy = self.tx - self.x, self.ty - self.y
        self.total += math.sqrt(dx * dx + dy * dy)

    def score(self):
        return -self.total
"""

FORAGER_ARRAYS = """
import numpy as np

import neurolab as nl

SIZE = np.array([10.0, 8.0])


class Forager(nl.World):
    sensors = ["dx", "dy", "distance"]
    actuators = ["east", "north"]
    steps = 300

    def start(self):
        self.position = SIZE / 2
        self.velocity = np.zeros(2)
        self.food = np.array([[self.random.uniform(0, side) for side in SIZE] for _ in range(6)])
        self.eaten = np.zeros(6, dtype=bool)
        self.walked = 0.0

    def distances(self):
        return np.where(self.eaten, 99.0, np.linalg.norm(self.food - self.position, axis=1))

    def sense(self):
        distances = self.distances()
        nearest = np.argmin(distances)
        return np.append(self.food[nearest] - self.position, distances[nearest])

    def step(self, east, north):
        old = self.position
        self.velocity *= 0.8
        self.velocity += 2 * (np.array([east, north]) - 0.5)
        self.position = np.clip(self.position + self.velocity * 0.05, 0, SIZE)
        self.walked += np.sqrt(np.sum((self.position - old) ** 2))
        self.eaten |= self.distances() < 0.7

    def score(self):
        return self.eaten.sum() - 0.01 * self.walked
"""

FORAGER_NUMBERS = """
import math

import neurolab as nl


class Forager(nl.World):
    sensors = ["dx", "dy", "distance"]
    actuators = ["east", "north"]
    steps = 300

    def start(self):
        self.x, self.y, self.vx, self.vy = 5.0, 4.0, 0.0, 0.0
        self.food = [(self.random.uniform(0, 10), self.random.uniform(0, 8)) for _ in range(6)]
        self.eaten = [False] * 6
        self.walked = 0.0

    def distance(self, index):
        if self.eaten[index]:
            return 99.0
        x, y = self.food[index]
        return math.sqrt((x - self.x) * (x - self.x) + (y - self.y) * (y - self.y))

    def sense(self):
        nearest, least = 0, math.inf
        for index in range(6):
            distance = self.distance(index)
            if distance < least:
                nearest, least = index, distance
        x, y = self.food[nearest]
        return x - self.x, y - self.y, least

    def step(self, east, north):
        old_x, old_y = self.x, self.y
        self.vx = self.vx * 0.8 + 2 * (east - 0.5)
        self.vy = self.vy * 0.8 + 2 * (north - 0.5)
        self.x = min(max(self.x + self.vx * 0.05, 0.0), 10.0)
        self.y = min(max(self.y + self.vy * 0.05, 0.0), 8.0)
        dx, dy = self.x - old_x, self.y - old_y
        self.walked += math.sqrt(dx * dx + dy * dy)
        for index in range(6):
            if self.distance(index) < 0.7:
                self.eaten[index] = True

    def score(self):
        return sum(self.eaten) - 0.01 * self.walked
"""

SPRINGS_ARRAYS = """
import numpy as np

import neurolab as nl

A = np.array([[0, 1, 0, 0], [-2, -0.1, 1, 0], [0, 0, 0, 1], [1, 0, -1, -0.1]])
B = np.array([0.0, 1.0, 0.0, 0.0])


class Springs(nl.World):
    sensors = ["x1", "v1", "x2", "v2"]
    actuators = ["push"]
    steps = 300

    def start(self):
        self.state = np.array([self.random.uniform(-1, 1) for _ in range(4)])
        self.cost = 0.0

    def sense(self):
        return self.state

    def step(self, push):
        force = B * (2 * push - 1)
        middle = self.state + 0.025 * (A @ self.state + force)
        self.state = self.state + 0.05 * (A @ middle + force)
        self.cost += self.state @ self.state

    def score(self):
        return -self.cost
"""

SPRINGS_NUMBERS = """
import neurolab as nl


def rates(x1, v1, x2, v2, force):
    return v1, -2 * x1 - 0.1 * v1 + x2 + force, v2, x1 - x2 - 0.1 * v2


class Springs(nl.World):
    sensors = ["x1", "v1", "x2", "v2"]
    actuators = ["push"]
    steps = 300

    def start(self):
        self.x1, self.v1, self.x2, self.v2 = [self.random.uniform(-1, 1) for _ in range(4)]
        self.cost = 0.0

    def sense(self):
        return self.x1, self.v1, self.x2, self.v2

    def step(self, push):
        x1, v1, x2, v2, force = self.x1, self.v1, self.x2, self.v2, 2 * push - 1
        a, b, c, d = rates(x1, v1, x2, v2, force)
        a, b, c, d = rates(x1 + 0.025 * a, v1 + 0.025 * b, x2 + 0.025 * c, v2 + 0.025 * d, force)
        x1, v1, x2, v2 = x1 + 0.05 * a, v1 + 0.05 * b, x2 + 0.05 * c, v2 + 0.05 * d
        self.x1, self.v1, self.x2, self.v2 = x1, v1, x2, v2
        self.cost += x1 * x1 + v1 * v1 + x2 * x2 + v2 * v2

    def score(self):
        return -self.cost
"""

PAIRS = {
    "puck": (PUCK_ARRAYS, PUCK_NUMBERS),
    "forager": (FORAGER_ARRAYS, FORAGER_NUMBERS),
    "springs": (SPRINGS_ARRAYS, SPRINGS_NUMBERS),
}
