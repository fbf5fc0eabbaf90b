"""The error of the information estimate, in bits, on cases whose answer is known."""

import math

import numpy as np

from neurolab.analysis.mutual_information import estimate

REPEATS = 100


def binary_entropy(share: float) -> float:
    return -share * math.log2(share) - (1 - share) * math.log2(1 - share)


def bits_through_noise(deviation: float) -> float:
    """Return what a fair bit plus normal noise tells about the bit, by numerical integration."""
    places, width = np.linspace(-10 * deviation, 1 + 10 * deviation, 20_001, retstep=True)
    low, high = (np.exp(-0.5 * ((places - mean) / deviation) ** 2) for mean in (0, 1))
    density = low / (deviation * math.sqrt(2 * math.pi))
    return float((density * np.log2(2 * low / (low + high))).sum() * width)


def cases(rng: np.random.Generator, count: int) -> dict[str, tuple[np.ndarray, list, float]]:
    """Return each case's variable, its one or two signals, and the true answer."""
    order = np.arange(count)
    a, b, eight, rare = order % 2, order // 2 % 2, order % 8, (order % 10 == 0).astype(int)

    def blurred(values: np.ndarray, deviation: float = 0.02) -> np.ndarray:
        return values + rng.normal(0, deviation, count)

    return {
        "a copy of a bit": (a, [blurred(a)], 1.0),
        "a copy of eight values": (eight, [blurred(eight)], 3.0),
        "a copy of a rare bit": (rare, [blurred(rare)], binary_entropy(0.1)),
        "a bit under heavy noise": (a, [blurred(a, 0.5)], bits_through_noise(0.5)),
        "noise": (eight, [rng.random(count)], 0.0),
        "a pair of noises": (eight, list(rng.random((2, count))), 0.0),
        "one half of XOR": (a ^ b, [blurred(a)], 0.0),
        "XOR of a pair": (a ^ b, [blurred(a), blurred(b)], 1.0),
    }


if __name__ == "__main__":
    for count in (1000, 4000):
        worst: dict[str, float] = {}
        for seed in range(REPEATS):
            for name, (labels, signals, truth) in cases(np.random.default_rng(seed), count).items():
                pairs = [(0, 1)] if len(signals) == 2 else []
                bits = estimate(np.array([signals]), labels, pairs).bits[0, -1]
                worst[name] = max(worst.get(name, 0.0), abs(bits - truth))
        print(f"{count:,} episodes, the greatest error in {REPEATS} samples:")
        print(*(f"  {error:.3f}  {name}" for name, error in worst.items()), sep="\n")
