"""The notation of the world generator's grammar, and the code that expands it.

A rule is Python text with holes. Each hole names a kind, which is usually a type.

    <float>     Any expression of that kind.
    <float#1>   The same, but every hole with this tag in the rule gets the same text.
    $float      A new local variable of that kind. `$float2` is a second one.
    <float+>    An expression that may use the rule's new variables.
    <block>     One or more statements, which may also use the rule's new variables.

A kind such as `float_var` is a place that can be assigned to. Reading a place has no side effects,
so a rule may repeat it. Other expressions may draw random numbers, but never resize a list.
"""

import random
import re
from collections import defaultdict
from dataclasses import dataclass, field

Rules = dict[str, list[str]]
Scope = tuple[tuple[str, str], ...]  # the kind and name of each local variable

HOLE = re.compile(r"<([a-z_]+)(#\d)?(\+)?>")
NEW_VARIABLE = re.compile(r"\$([a-z_]+)\d?")
# Kinds with these endings are not expressions, so they must not be put in parentheses.
FRAGMENTS = ("_op", "_name", "slice", "statement", "compound")

EXPRESSION_DEPTH = 2
RARE_WEIGHT = 0.1


@dataclass(frozen=True)
class Topic:
    """A part of Python that a generated world may use.

    Attributes:
        name: The name of the sensor and the measure that report this topic's state.
        start: Statements that create the state.
        digest: Statements that mix all of the state into the checksum `h`.
        leaves: Rules that end the recursion.
        rules: The other rules. One that needs a kind which the world lacks is left out.
        rare: Rules that are chosen a tenth as often.
        definitions: Imports, functions and classes for the top of the file.
    """

    name: str
    start: str
    digest: str
    leaves: Rules
    rules: Rules
    rare: Rules = field(default_factory=dict)
    definitions: str = ""


class Grammar:
    """The rules of several topics, from which random code is drawn."""

    def __init__(self, topics: list[Topic], rng: random.Random) -> None:
        self.rng = rng
        self.variable_count = 0
        self.leaves: dict[str, dict[str, float]] = defaultdict(dict)
        self.rules: dict[str, dict[str, float]] = defaultdict(dict)
        self.kinds = {"block"}.union(*({*topic.leaves, *topic.rules} for topic in topics))
        for topic in topics:
            self._add(self.leaves, topic.leaves, 1.0)
            self._add(self.rules, topic.rules, 1.0)
            self._add(self.rules, topic.rare, RARE_WEIGHT)

    def _add(self, table: dict[str, dict[str, float]], rules: Rules, weight: float) -> None:
        for kind, texts in rules.items():
            for text in texts:
                if all(hole[1] in self.kinds for hole in HOLE.finditer(text)):
                    table[kind][text] = table[kind].get(text, 0.0) + weight

    def _choose(self, weights: dict[str, float]) -> str:
        return self.rng.choices(list(weights), list(weights.values()))[0]

    def block(self, scope: Scope, nesting: int, length: int) -> str:
        """Return `length` statements, with at most `nesting` levels of blocks inside them."""
        statements = []
        for _ in range(length):
            kind = "compound" if nesting > 0 and self.rng.random() < 0.35 else "statement"
            rule = self._choose(self.rules[kind])
            statements.append(self.fill(rule, scope, EXPRESSION_DEPTH, nesting))
        return "\n".join(statements)

    def expand(self, kind: str, scope: Scope, depth: int) -> str:
        """Return code of this kind, whose rules nest about `depth` deep."""
        names = [name for its_kind, name in scope if kind in (its_kind, f"{its_kind}_var")]
        leaves, rules = self.leaves[kind], self.rules[kind]
        is_leaf = not rules or (bool(leaves) and (depth <= 0 or self.rng.random() < 0.25))
        if is_leaf and names and self.rng.random() < 0.6:
            return self.rng.choice(names)
        rule = self._choose(leaves if is_leaf else rules)
        # A kind without leaves only wraps other kinds, so it uses up no depth.
        text = self.fill(rule, scope, depth - 1 if leaves else depth)
        return text if kind.endswith(FRAGMENTS) else f"({text})"

    def fill(self, rule: str, scope: Scope = (), depth: int = 0, nesting: int = 0) -> str:
        """Name the rule's new variables and fill its holes."""
        variables: dict[str, tuple[str, str]] = {}
        tagged: dict[tuple[str, str], str] = {}

        def name_variable(match: re.Match[str]) -> str:
            if match[0] not in variables:
                self.variable_count += 1
                variables[match[0]] = match[1], f"{match[1]}_{self.variable_count}"
            return variables[match[0]][1]

        def fill_hole(match: re.Match[str]) -> str:
            kind, tag, sees_variables = match.groups()
            inner_scope = scope + tuple(variables.values())
            if kind == "block":
                indentation = match.string[: match.start()].rpartition("\n")[2]
                block = self.block(inner_scope, nesting - 1, self.rng.randint(1, 2))
                return block.replace("\n", "\n" + indentation)
            if (kind, tag) in tagged:
                return tagged[kind, tag]
            text = self.expand(kind, inner_scope if sees_variables else scope, depth)
            if tag:
                tagged[kind, tag] = text
            return text

        return HOLE.sub(fill_hole, NEW_VARIABLE.sub(name_variable, rule))
