"""Plain float64 models, written from the equations. They share no code with the kernels."""

import numpy as np


def logistic(x):
    return 0.5 + 0.5 * np.tanh(0.5 * x)


class Ctrnn:
    def __init__(self, parts, time_step=0.02):
        self.parts = {name: np.asarray(values, float) for name, values in parts.items()}
        self.state = np.zeros(len(parts["biases"]))
        self.kept = np.exp(-time_step / self.parts["time_constants"])

    @property
    def outputs(self):
        return logistic(self.state + self.parts["biases"])

    def __call__(self, senses):
        drive = self.parts["weights"] @ self.outputs + self.parts["sensor_weights"] @ senses
        self.state = drive + (self.state - drive) * self.kept
        return self.outputs


def fly_lander(brain, x, y, vx, vy, angle, spin, steps=500):
    """Fitness, whether it landed, and the path, with the default settings."""
    fuel, path = 1.0, [(x, y)]
    for _ in range(steps):
        senses = np.array([0.3 * x, 0.15 * y, 0.3 * vx, 0.3 * vy, 2 * angle, spin, fuel - 0.5])
        main, left, right = brain(senses)[:3]
        burn, steer = (np.clip((main - 0.1) / 0.9, 0, 1), left - right) if fuel > 0 else (0, 0)
        vx += 0.02 * (2.4 * steer * np.cos(angle) - 17.5 * burn * np.sin(angle))
        vy += 0.02 * (2.4 * steer * np.sin(angle) + 17.5 * burn * np.cos(angle) - 10)
        spin -= 0.02 * 4.9 * steer
        x, y, angle = x + 0.02 * vx, y + 0.02 * vy, angle + 0.02 * spin
        fuel = max(fuel - 0.02 * (burn + 0.1 * abs(steer)) / 5, 0)
        path.append((x, y))
        if y <= 0 or abs(x) > 10 or abs(angle) > np.pi / 2:
            break
    speed = np.hypot(vx, vy)
    landed = y <= 0 and speed <= 1.5 and abs(angle) <= 0.2 and abs(x) <= 2
    miss = speed + 3 * abs(angle) + 0.5 * abs(spin) + np.hypot(x, max(y, 0))
    return 3 * landed + 2 * fuel - miss, landed, np.array(path)


class MatrixBrain:
    """For the seeker. Senses are dx, dy, vx, vy, scaled."""

    def __init__(self, weights):
        self.weights, self.activity = np.asarray(weights, float), np.zeros(len(weights))

    def __call__(self, senses):
        self.activity[:8] = np.clip(np.c_[senses, -senses].ravel(), 0, 1)
        jets = self.activity[8:12].copy()
        self.activity = np.clip(self.weights @ self.activity, 0, 1)
        return jets


def seek(brain, position, targets, steps):
    """Targets touched, and the path. `targets` are met in turn."""
    velocity, touched, path = np.zeros(2), 0, [position]
    for _ in range(steps):
        left, right, up, down = brain(np.r_[(position - targets[touched]) / 1000, velocity / 100])
        position = position + velocity
        velocity = velocity + np.array([right - left, up - down])
        touched += np.hypot(*(position - targets[touched])) < 100
        path.append(position)
    return touched, np.array(path)


ACTIVATIONS = {
    "linear": lambda x: x,
    "relu": lambda x: x * (x > 0),
    "sigmoid": logistic,
    "tanh": np.tanh,
}


def layered(parts, activations, inputs):
    for number, name in enumerate(activations, 1):
        weights, biases = parts[f"weights_{number}"], parts[f"biases_{number}"]
        inputs = ACTIVATIONS[name](inputs @ weights.T.astype(float) + biases)
    return inputs
