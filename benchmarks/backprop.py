"""`Net.forward` and `SGDTrainer` on a 784-128-1 network, beside NumPy on one thread."""

import numpy as np
from threadpoolctl import threadpool_limits

import neurolab
from benchmarks._measure import describe_machine, keep_to_one_core, processor_race

INPUTS, HIDDEN, BATCH, BATCHES = 784, 128, 128, 20
RATE, MOMENTUM = 0.0001, 0.9


class NumpyNet:
    """The same network and update rule, as one would write them with matrices."""

    def __init__(self, genes: np.ndarray) -> None:
        first, biases, second, bias = np.split(genes.copy(), np.cumsum([INPUTS, 1, 1]) * HIDDEN)
        self.parts = [first.reshape(HIDDEN, INPUTS), biases, second.reshape(1, HIDDEN), bias]
        self.drifts = [np.zeros_like(part) for part in self.parts]

    def forward(self, inputs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        first, biases, second, bias = self.parts
        hidden = np.maximum(inputs @ first.T + biases, 0)
        return hidden, hidden @ second.T + bias

    def train(self, inputs: np.ndarray, targets: np.ndarray) -> None:
        hidden, outputs = self.forward(inputs)
        above = 2 * (outputs - targets) / len(inputs)
        below = (above @ self.parts[2]) * (hidden > 0)
        slopes = [below.T @ inputs, below.sum(axis=0), above.T @ hidden, above.sum(axis=0)]
        for part, drift, slope in zip(self.parts, self.drifts, slopes, strict=True):
            drift *= MOMENTUM
            drift += slope
            part -= RATE * drift


def main() -> None:
    describe_machine()
    keep_to_one_core()
    net = neurolab.Net(
        [
            {"type": "input", "out_depth": INPUTS},
            {"type": "fc", "num_neurons": HIDDEN, "activation": "relu"},
            {"type": "regression", "num_neurons": 1},
        ]
    )
    trainer = neurolab.SGDTrainer(net, learning_rate=RATE, momentum=MOMENTUM, batch_size=BATCH)
    random = np.random.default_rng(0)
    net.genes = random.normal(0, INPUTS**-0.5, len(net.genes))
    peer = NumpyNet(net.genes)
    inputs, targets = (random.normal(size=(BATCHES, BATCH, width)) for width in (INPUTS, 1))
    rows = inputs.reshape(-1, INPUTS)
    races = {
        "SGDTrainer": (
            lambda: list(map(trainer.train, inputs, targets)),
            lambda: list(map(peer.train, inputs, targets)),
        ),
        "Net.forward, in batches": (
            lambda: list(map(net.forward, inputs)),
            lambda: [peer.forward(batch)[1] for batch in inputs],
        ),
        "Net.forward, all at once": (lambda: net.forward(rows), lambda: peer.forward(rows)),
    }
    with threadpool_limits(1):
        for name, rivals in races.items():
            ours, theirs = processor_race(*rivals, rounds=15)
            print(f"{name}: {1e6 * ours / len(rows):.1f} µs a row, {ours / theirs:.2f}× NumPy")
    np.testing.assert_allclose(net.forward(rows), peer.forward(rows)[1], atol=1e-9)


if __name__ == "__main__":
    main()
