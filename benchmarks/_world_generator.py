"""Generate small worlds that expose any difference between compiled code and CPython.

Every world uses numbers and control flow, and one to three further topics, such as lists or NumPy
matrices. Each topic has a sensor and a measure, which hold a checksum of its state. A difference
in the last bit of a float64 changes that checksum enough to show in a float32.

To read one world, run `python -m benchmarks._world_generator SEED`.
"""

import ast
import random
import sys
from textwrap import dedent, indent

from benchmarks._world_grammar import Grammar, Topic
from benchmarks._world_rules_arrays import INTEGER_ARRAYS, MATRICES, VECTORS
from benchmarks._world_rules_containers import (
    BODY_LISTS,
    DEQUES,
    DICTS,
    FLOAT_LISTS,
    INT_LISTS,
    NESTED_LISTS,
)
from benchmarks._world_rules_numbers import LARGE_NUMBERS, NUMBERS
from benchmarks._world_rules_objects import BODIES, ENUMS, RECORDS, WORDS

# Topics in one group are used together, because the later ones build on the first.
TOPIC_GROUPS = (
    (FLOAT_LISTS,),
    (INT_LISTS,),
    (FLOAT_LISTS, NESTED_LISTS),
    (DEQUES,),
    (DICTS,),
    (WORDS,),
    (ENUMS,),
    (RECORDS,),
    (BODIES,),
    (BODIES, BODY_LISTS),
    (VECTORS,),
    (VECTORS, MATRICES),
    (VECTORS, INTEGER_ARRAYS),
)
LARGE_NUMBER_SHARE = 0.05

WORLD = """
import math
import random

from neurolab import World

{definitions}

def mix(h, x):
    last_bits = x * 1048576.0 % 1.0 * 1048576.0 % 1.0
    return (3.0 * h + x * 0.37 % 1.0 + 0.61 * last_bits) % 1.0

class Generated{seed}(World):
    sensors = {sensors}
    actuators = ("a", "b")
    steps = {steps}

    def start(self):
        self.clock = 0
        self.ticks = 0
        self.trace = 0.0
{start}

    def note(self, x):
        self.trace = mix(self.trace, x)

    def tick(self):
        self.ticks += 1
        return self.ticks % 7

    def adjust(self, amount, count=2):
{adjust}

{digests}

    def sense(self):
        return self.trace, {readings}

    def step(self, a, b):
        self.clock += 1
        self.note(a - b)
{step}

    def score(self):
{score}
        return {{"fitness": self.trace, {measures}}}
"""


def world_source(seed: int) -> str:
    """Return the source of a world of 30 to 60 steps. The same seed gives the same text."""
    rng = random.Random(seed)
    topics = _choose_topics(rng)
    grammar = Grammar(topics, rng)
    calls = {topic.name: f"self.digest_{topic.name}()" for topic in topics}
    source = WORLD.format(
        seed=abs(seed),
        definitions="\n".join(grammar.fill(dedent(topic.definitions)) for topic in topics),
        sensors=("trace", *calls),
        steps=rng.randint(30, 60),
        start=_method_body(*(grammar.fill(dedent(topic.start)) for topic in topics)),
        adjust=_adjust_body(grammar),
        digests="\n".join(_digest_method(topic) for topic in topics),
        readings=", ".join(calls.values()),
        step=_step_body(grammar, rng),
        score=_method_body(grammar.block((), nesting=1, length=rng.randint(2, 3))),
        measures=", ".join(f"{name!r}: {call}" for name, call in calls.items()),
    )
    # Unparsing drops the parentheses that the grammar puts around every expression.
    return ast.unparse(ast.parse(source)) + "\n"


def _choose_topics(rng: random.Random) -> list[Topic]:
    """Choose only a few topics, so that their rules often act on the same state."""
    groups = rng.sample(TOPIC_GROUPS, rng.randint(1, 3))
    topics = [NUMBERS, *(topic for group in groups for topic in group)]
    if rng.random() < LARGE_NUMBER_SHARE:
        topics.append(LARGE_NUMBERS)
    return list({topic.name: topic for topic in topics}.values())


def _method_body(*parts: str) -> str:
    return indent("\n".join(parts), " " * 8)


def _digest_method(topic: Topic) -> str:
    body = _method_body("h = 0.0", dedent(topic.digest), "return h")
    return f"    def digest_{topic.name}(self):\n{body}"


def _adjust_body(grammar: Grammar) -> str:
    """Write a method that has arguments, side effects and an early return."""
    scope = (("float", "amount"), ("int", "count"))
    return _method_body(
        grammar.fill("if <bool>:\n    return <float>", scope, depth=1),
        grammar.block(scope, nesting=0, length=1),
        grammar.fill("return <float>", scope, depth=2),
    )


def _step_body(grammar: Grammar, rng: random.Random) -> str:
    """Write statements for every step, and others that run only after step 20."""
    scope = (("float", "a"), ("float", "b"))
    arguments = rng.choice(["", ", <stored_int>", ", count=<stored_int>"])
    late = rng.choice(["self.clock > {}", "self.clock == {}", "self.clock % {} < 3 < self.clock"])
    parts = [
        grammar.block(scope, nesting=2, length=rng.randint(3, 5)),
        grammar.fill(f"self.note(self.adjust(<stored_float>{arguments}))", scope, depth=1),
        f"if {late.format(rng.randint(21, 28))}:\n"
        + indent(grammar.block(scope, nesting=1, length=rng.randint(2, 3)), " " * 4),
    ]
    rng.shuffle(parts)
    if rng.random() < 0.2:
        parts.append(grammar.fill("self.done = self.clock >= 30 and <bool>", scope, depth=1))
    return _method_body(*parts)


if __name__ == "__main__":
    print(world_source(int(sys.argv[1])))
