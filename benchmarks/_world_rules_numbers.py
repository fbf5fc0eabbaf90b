"""The world generator's rules for numbers, truth values, randomness and control flow.

Values stay bounded because only a `stored_float` or a `stored_int` is ever assigned, and only a
`unit` (from -1 to 1) or a `digit` is ever added in place. A `number` is an int, a float or a truth
value, and which of them it is may change from step to step.
"""

from benchmarks._world_grammar import Topic

NUMBERS = Topic(
    name="numbers",
    start="""
        self.x, self.y = <draw>, <constant>
        self.i = <digit>
        self.j = int(self.random.uniform(-20, 20))
        self.flag = <draw> > 0
        self.total = 0
    """,
    digest="""
        h = mix(mix(h, self.x), self.y)
        h = mix(mix(h, self.i), self.j)
        h = mix(mix(mix(h, self.flag), self.total), self.ticks)
    """,
    leaves={
        "float_var": ["self.x", "self.y"],
        "int_var": ["self.i", "self.j"],
        "constant": ["0.0", "-0.0", "0.1", "0.5", "-0.5", "1.0", "-1.5", "2.5", "2.675", "1e-3"],
        "digit": [str(digit) for digit in range(-4, 8)],
        "positive": ["1", "2", "3", "5"],
        "draw": [
            *["self.random.uniform(-2, 2)"] * 3,
            "self.random.normal(0, 1)",
            "self.random.random()",
            "random.random()",
            "random.uniform(-1, 1)",
            "random.gauss(0, 1)",
        ],
        "int_draw": [
            "self.tick()",
            "int(self.random.uniform(0, 4))",
            "self.random.randint(0, 5)",
            "random.randint(-3, 3)",
            "random.randrange(4)",
            "self.random.choice([-1, 0, 2])",
        ],
        "float": [*["<float_var>"] * 4, "<constant>", "<draw>"],
        "int": [*["<int_var>"] * 3, "<digit>", "self.clock", "<int_draw>"],
        "bool": ["self.flag", "<float_var> <order_op> <constant>", "self.clock % 3 == 0"],
        "number": ["<float>", "<int>", "self.total"],
        "add_op": ["+", "-"],
        "ring_op": ["+", "-", "*"],
        "bit_op": ["&", "|", "^"],
        "floor_op": ["//", "%"],
        "order_op": ["<", "<=", ">", ">="],
        "compare_op": ["<", "<=", ">", ">=", "==", "!="],
        "logic_op": ["and", "or"],
        "extreme_name": ["min", "max"],
        "jump_name": ["break", "continue"],
        "math_name": ["sin", "cos", "tanh", "atan", "fabs", "radians"],
        "rounding_name": ["int", "round", "math.floor", "math.ceil", "math.trunc"],
    },
    rules={
        "stored_float": [
            "math.fmod(<float>, 8.0)",
            "<float> % 5.0 - 2.5",
            "max(-4.0, min(4.0, <float>))",
            "3 * <unit>",
        ],
        "stored_int": ["<int> % 101 - 50", "<int> % -17", "max(-99, min(99, <int>))", "<int> & 63"],
        "unit": ["math.sin(<float>)", "math.tanh(<float>)", "<float> % 1.0"],
        "divisor": ["<int> or 3", "<positive>", "-<positive>", "abs(<int>) + 1"],
        "index": ["<int>", "<int_draw>"],
        "float": [
            *["<float> <ring_op> <float>"] * 3,
            "<float> <ring_op> <number>",
            "<float> * <float> + <float>",
            "<number> / <divisor>",
            "<float> / (abs(<float>) + 0.5)",
            "<float> <floor_op> <divisor>",
            "<number> <floor_op> -0.75",
            "-<float>",
            "<stored_float> ** <positive>",
            "abs(<float>) ** 0.5",
            "2.0 ** <digit>",
            "float(<number>)",
            "<extreme_name>(<float>, <float>)",
            "<float> if <bool> else <float>",
            "<float> <logic_op> <float>",
            "round(<float>, <positive>)",
            "round(<stored_int> * 0.005, 2)",
            "math.<math_name>(<number>)",
            "math.sqrt(abs(<number>))",
            "math.exp(<unit>)",
            "math.log(abs(<float>) + 0.1)",
            "math.asin(<unit>)",
            "math.hypot(<float>, <float>)",
            "math.atan2(<float>, <float>)",
            "math.atan2(<float> * -0.0, <constant>)",
            "math.copysign(1.5, <number>)",
        ],
        "int": [
            *["<int> <add_op> <int>"] * 2,
            *["<int> <floor_op> <divisor>"] * 2,
            "<int> * <stored_int>",
            "<int> <bit_op> <int>",
            "<int> <add_op> <bool>",
            "<stored_int> << <int> % 6",
            "<int> >> <int> % 6",
            "(<int> % 9 - 4) ** (<int> % 4)",
            "-<int>",
            "~<int>",
            "abs(<int>)",
            "int(<bool>)",
            "divmod(<int>, <divisor>)[<int> % 2]",
            "<rounding_name>(<stored_float> * 3)",
            "<rounding_name>(<stored_int> / 2)",
            "<extreme_name>(<int>, <int>, <digit>)",
            "<int> if <bool> else <int>",
            "<int> <logic_op> <int>",
            "sum(<int+> for $int in range(<positive>))",
        ],
        "bool": [
            "<float> <order_op> <float>",
            "<int> <compare_op> <int>",
            "<number> <compare_op> <number>",
            "<float> <order_op> <float> <order_op> <float>",
            "<digit> <compare_op> <int_draw> <compare_op> <int>",
            "<bool> <logic_op> <bool>",
            "<bool> <bit_op> <bool>",
            "not <number>",
            "bool(<number>)",
            "<int> in (0, 2, -1)",
        ],
        "number": [
            "<float>",
            "<int>",
            "<number> <ring_op> <int>",
            "<number> <logic_op> <number>",
            "<extreme_name>(<int>, <float>)",
            "<int> if <bool> else <float>",
            "<bool> * <digit>",
            "<bool> and <float> or <int>",
        ],
        "statement": [
            *["<float_var> = <stored_float>", "<int_var> = <stored_int>"] * 2,
            "<float_var> <add_op>= <unit>",
            "<float_var> *= <unit>",
            "<int_var> <add_op>= <int_draw>",
            "<int_var> <floor_op>= <divisor> % 9 + 1",
            "<int_var> <bit_op>= <stored_int>",
            "<float_var#1>, <float_var#2> = <float_var#2>, <float_var#1>",
            "<int_var>, <int_var> = divmod(<stored_int>, <divisor> % -7 - 1)",
            "<float_var> = <float_var> = <stored_float>",
            "self.flag = <bool>",
            "self.total += <number> % 3",
            "self.ticks += self.tick()",
            "self.note(<number>)",
            "self.note(<float>)",
            "self.note(<int>)",
            "self.note(<bool> + <bool>)",
        ],
        "compound": [
            "if <bool>:\n    <block>",
            "if <number>:\n    <block>\nelse:\n    <block>",
            "if <bool>:\n    <block>\nelif <bool>:\n    <block>\nelse:\n    <block>",
            "$float = <stored_float>\n<block>\nself.note($float)",
            "$int = <stored_int>\n<block>\nself.note($int)",
            "for $int in range(<int> % 4):\n    <block>",
            "for $int in range(4, <digit>, -2):\n    <block>",
            "for $int in range(<positive>):\n    if <bool+>:\n        <jump_name>\n    <block>\n"
            "else:\n    <block>\nself.note($int)",
            "$count = <int> % 5\nwhile $count > 0:\n    $count -= 1\n    if <bool>:\n"
            "        <jump_name>\n    <block>\nelse:\n    <block>\nself.note($count)",
        ],
    },
    rare={
        "float": [
            "divmod(<float>, -1.5)[<int> % 2]",
            "math.pow(abs(<stored_float>), 1.5)",
            "math.log10(abs(<float>) + 1)",
            "2 ** -<positive>",
        ],
        "int": [
            "round(<int>, -1)",
            "int(((<int> % 6) ** 3) ** (1 / 3))",
            "math.gcd(<int>, <int>)",
        ],
        "bool": ["math.isclose(<float>, <float>, abs_tol=0.5)"],
        "number": ["int(<stored_int> or 1) ** <digit> % 7"],
    },
)

# These results pass 2**53, where floats skip whole numbers, or 2**63, where machine integers end.
LARGE_NUMBERS = Topic(
    name="large_numbers",
    start="self.large = 12345",
    digest="h = mix(h, self.large % 1000003)",
    leaves={
        "large": [
            "self.large",
            "10**20",
            "2**53 + 1",
            "2**63 - 1",
            "-(2**63)",
            "3**self.clock",
            "1 << self.clock + 30",
            "int(<stored_float> * 1e19)",
        ],
    },
    rules={
        "large": ["<large> <ring_op> int(<int>)", "<large> * <large>", "<large> // int(<divisor>)"],
        "int": ["<large> % 1009", "<large> >> 40 & 255"],
        "float": ["<large> / 7 % 3.0"],
        "bool": ["<large#1> == float(<large#1>)", "<large> <order_op> <large>"],
        "statement": [
            "self.large = (self.large * 1103515245 + 12345) % 2**31",
            "self.large = (self.large * 6364136223846793005 + 1) % 2**64",
            "self.large = <large> % 10**25",
            "self.note(<large> % 997)",
        ],
    },
)
