"""The default lander and its CTRNN for an array library. Episodes are the last axis."""

from typing import Any

import numpy as np


def begin(xp: Any, genes: Any, starts: Any) -> tuple[Any, Any]:
    """For genes (..., 136) and starts (6, episodes): the parameters, and the first state."""
    batch = genes.shape[:-1]
    weights, inputs = (
        genes[..., :64].reshape(*batch, 8, 8),
        genes[..., 64:120].reshape(*batch, 8, 7),
    )
    biases, leaks = genes[..., 120:128, None], -xp.expm1(-0.02 / genes[..., 128:, None])
    ones = xp.ones((*batch, starts.shape[1]), np.float32)
    states = xp.zeros((*batch, 8, starts.shape[1]), np.float32)
    ship = (*(start * ones for start in starts), ones, ones)
    return (weights, inputs, biases, leaks), (ship, states, 1 / (1 + xp.exp(-states - biases)))


def step(xp: Any, parameters: Any, carried: Any) -> Any:
    weights, inputs, biases, leaks = parameters
    (x, y, vx, vy, angle, spin, fuel, flying), states, outputs = carried
    senses = xp.stack([0.3 * x, 0.15 * y, 0.3 * vx, 0.3 * vy, 2 * angle, spin, fuel - 0.5], -2)
    states = states + leaks * (weights @ outputs + inputs @ senses - states)
    outputs = 1 / (1 + xp.exp(-xp.clip(states + biases, -40, 40)))
    burn = xp.clip((outputs[..., 0, :] - 0.1) / 0.9, 0, 1) * (fuel > 0)
    steer = (outputs[..., 1, :] - outputs[..., 2, :]) * (fuel > 0)
    sin, cos, dt = xp.sin(angle), xp.cos(angle), 0.02 * flying
    vx = vx + dt * (2.4 * steer * cos - 17.5 * burn * sin)
    vy = vy + dt * (2.4 * steer * sin + 17.5 * burn * cos - 10)
    spin = spin - dt * 4.9 * steer
    x, y, angle = x + dt * vx, y + dt * vy, angle + dt * spin
    fuel = xp.maximum(fuel - dt * (burn + 0.1 * abs(steer)) / 5, 0)
    flying = flying * ((y > 0) & (abs(x) <= 10) & (abs(angle) <= np.pi / 2))
    return (x, y, vx, vy, angle, spin, fuel, flying), states, outputs


def fitness(xp: Any, carried: Any) -> Any:
    x, y, vx, vy, angle, spin, fuel, _ = carried[0]
    speed = xp.hypot(vx, vy)
    landed = (y <= 0) & (speed <= 1.5) & (abs(angle) <= 0.2) & (abs(x) <= 2)
    miss = speed + 3 * abs(angle) + 0.5 * abs(spin) + xp.hypot(x, xp.maximum(y, 0))
    return (3 * landed + 2 * fuel - miss).mean(-1)


def with_numpy(genomes: np.ndarray, starts: np.ndarray) -> np.ndarray:
    parameters, carried = begin(np, genomes, starts)
    for _ in range(500):
        carried = step(np, parameters, carried)
        if not carried[0][-1].any():
            break
    return fitness(np, carried)


def with_jax() -> dict[str, Any]:
    """Two natural ways to write it: episodes as a matrix axis, or under a second vmap."""
    import jax
    import jax.numpy as jnp

    def fly(genes: Any, starts: Any) -> Any:
        parameters, carried = begin(jnp, genes, starts)
        carried, _ = jax.lax.scan(
            lambda c, _: (step(jnp, parameters, c), None), carried, length=500
        )
        return fitness(jnp, carried)

    def fly_singly(genes: Any, starts: Any) -> Any:
        return jax.vmap(lambda start: fly(genes, start[:, None]), 1)(starts).mean()

    return {
        "JAX, one vmap": jax.jit(jax.vmap(fly, (0, None))),
        "JAX, two vmaps": jax.jit(jax.vmap(fly_singly, (0, None))),
    }
