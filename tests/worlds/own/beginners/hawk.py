# In the manner of a science student's boids script: NumPy for everything, and no helper classes.
import numpy as np
from numpy.linalg import norm

import neurolab as nl

N = 8  # number of boids
L = 10.0  # size of the box
dt = 0.1
v_boid = 1.0
v_hawk = 2.0


def limit(v, vmax):
    speeds = norm(v, axis=1)
    too_fast = speeds > vmax
    v[too_fast] *= vmax / speeds[too_fast].reshape(-1, 1)
    return v


class Hawk(nl.World):
    """A hawk hunts a small flock."""

    sensors = ("dx", "dy", "vx", "vy")
    actuators = ("ax", "ay")
    time_step = dt
    steps = 120

    fear: float = nl.setting(1.5, "How hard the boids flee.", 0, 5)

    def start(self):
        self.pos = np.random.rand(N, 2) * L
        angles = np.random.uniform(0, 2 * np.pi, N)
        self.vel = np.column_stack((np.cos(angles), np.sin(angles)))
        self.alive = np.ones(N, dtype=bool)
        self.hawk = np.array([L / 2, L / 2])
        self.hawk_vel = np.zeros(2)
        self.history = []

    def distances(self):
        d = norm(self.pos - self.hawk, axis=1)
        d[~self.alive] = np.inf
        return d

    def sense(self):
        r = self.pos[np.argmin(self.distances())] - self.hawk
        return np.concatenate([r / (norm(r) + 1e-9), self.hawk_vel / v_hawk])

    def step(self, ax, ay):
        # the three rules
        cohesion = self.pos[self.alive].mean(axis=0) - self.pos
        alignment = np.mean(self.vel[self.alive], axis=0) - self.vel
        diff = self.pos[:, np.newaxis, :] - self.pos[np.newaxis, :, :]
        close = (np.sqrt((diff**2).sum(axis=2)) < 0.6) & self.alive
        separation = np.sum(diff * close[:, :, None], axis=1)

        away = self.pos - self.hawk
        flee = away / (np.sum(away**2, axis=1, keepdims=True) + 0.1)
        self.vel += dt * (0.1 * cohesion + 0.3 * alignment + 2 * separation + self.fear * flee)
        self.vel += 0.02 * np.random.randn(N, 2)
        self.vel = limit(self.vel, v_boid)
        self.pos += self.vel * dt

        # reflecting walls
        self.vel[(self.pos < 0) | (self.pos > L)] *= -1
        self.pos = np.clip(self.pos, 0, L)

        self.hawk_vel += 6 * (2 * np.array([ax, ay]) - 1) * dt
        if norm(self.hawk_vel) > v_hawk:
            self.hawk_vel = self.hawk_vel / norm(self.hawk_vel) * v_hawk
        self.hawk = np.clip(self.hawk + self.hawk_vel * dt, 0, L)

        d = self.distances()
        self.history.append(d.min())
        self.alive[d < 0.4] = False
        self.done = not self.alive.any()

    def score(self):
        caught = N - np.count_nonzero(self.alive)
        return {"fitness": caught - np.mean(self.history), "caught": caught}
