"""The world generator's rules for lists, deques and dicts.

A stored list or deque is never empty, and never longer than ten items.
"""

from benchmarks._world_grammar import Rules, Topic

# In these rules ITEM stands for the kind of item. An `ITEM_list` has at least one item, and an
# `ITEM_run` may be empty. LIST and OTHER stand for two places, which may hold the same list.
LIST_LEAVES: Rules = {
    "ITEM_list_var": ["self.ITEM_list", "self.other_ITEM_list"],
    "ITEM_list": ["<ITEM_list_var>"],
    "ITEM_var": ["<ITEM_list_var>[0]", "<ITEM_list_var>[-1]"],
    "slice": [
        *[":", "::-1", "::2", "1::2", "::-2", "1:", ":-1", "-2:", "-3:-1", "3:0:-1", "-9:20"],
        *["<digit>:<digit>", "<int>:", ":<int>", "<digit>::-1", "<digit>:<digit>:<divisor>"],
    ],
}
LIST_RULES: Rules = {
    "ITEM_run": [
        *["<ITEM_list>[<slice>]"] * 2,
        "[$ITEM for $ITEM in <ITEM_list> if <bool+>]",
        "<ITEM_list> * (<int> % 3)",
    ],
    "ITEM_list": [
        "[<stored_ITEM>, <stored_ITEM>]",
        "[<stored_ITEM>] * <positive>",
        "<ITEM_list> + <ITEM_run>",
        "<ITEM_run> or <ITEM_list>",
        "<ITEM_list>[::-1]",
        "<ITEM_list>[:]",
        "<ITEM_list>.copy()",
        "list(reversed(<ITEM_list>))",
        "<ITEM_list> if <bool> else <ITEM_list>",
        "[<stored_ITEM+> for $ITEM in <ITEM_list>]",
        "[<stored_ITEM+> for $int in range(<positive>)]",
        "sorted(<ITEM_list>, key=lambda $ITEM: <float+>)",
    ],
    "ITEM": [
        "LIST[<index> % len(LIST)]",
        "<ITEM_list>[-1]",
        "<extreme_name>(<ITEM_list>, key=lambda $ITEM: <int+>)",
        "self.random.choice(<ITEM_list>)",
    ],
    "int": ["len(<ITEM_run>)", "<ITEM_list>.count(<ITEM>)", "LIST.index(LIST[-1])"],
    "float": ["sum(<float+> for $ITEM in <ITEM_list>)"],
    "bool": [
        "<ITEM> in <ITEM_run>",
        "LIST is OTHER",
        "<ITEM_list> == <ITEM_list>",
        "not <ITEM_run>",
        "any(<bool+> for $ITEM in <ITEM_run>)",
        "all([<bool+> for $ITEM in <ITEM_run>])",
    ],
    "statement": [
        *["LIST = <ITEM_list>\ndel LIST[8:]"] * 2,
        "LIST = OTHER\nOTHER[-1] = <stored_ITEM>",
        "LIST, OTHER = OTHER, LIST",
        "LIST[0], LIST[-1] = LIST[-1], LIST[0]",
        "LIST[<index> % len(LIST)] = <stored_ITEM>",
        "LIST[-1 - <index> % len(LIST)] = <stored_ITEM>",
        "LIST.append(<stored_ITEM>)\nif len(LIST) > 6:\n    LIST.pop(0)",
        "if len(LIST) < 9:\n    LIST.append(<stored_ITEM>)",
        "if len(LIST) < 9:\n    LIST.insert(<int>, <stored_ITEM>)",
        "if len(LIST) > 1:\n    $ITEM = LIST.pop()\n    <ITEM_var> = $ITEM",
        "if len(LIST) > 1:\n    LIST.remove(LIST[<index> % len(LIST)])",
        "if len(LIST) > 1:\n    del LIST[<index> % len(LIST)]",
        "del LIST[<slice>]\nif not LIST:\n    LIST.append(<fresh_ITEM>)",
        "LIST.extend(<ITEM_run>)\ndel LIST[:-7]",
        "LIST += <ITEM_list_var>\ndel LIST[8:]",
        "LIST *= 2\ndel LIST[7:]",
        "LIST[<digit>:<digit>] = <ITEM_list>\ndel LIST[8:]",
        "LIST[1:] = <ITEM_run>\ndel LIST[8:]",
        "LIST[::2] = LIST[::-2]",
        "LIST[:] = LIST[1:] + LIST[:1]",
        "LIST.reverse()",
        "self.random.shuffle(LIST)",
        "for $ITEM in LIST:\n    if len(LIST) > 1 and <bool+>:\n        LIST.remove($ITEM)",
        "for $ITEM in LIST:\n    if len(LIST) < 9 and <bool+>:\n"
        "        LIST.append(<stored_ITEM+>)",
    ],
    "compound": [
        "$ITEM_list = LIST\n<block>\n<ITEM_var> = $ITEM_list[-1]",
        "$ITEM_list = <ITEM_list>[:6]\n<block>\nLIST = $ITEM_list",
        "for $ITEM in <ITEM_list_var>:\n    <block>",
        "for $int, $ITEM in enumerate(<ITEM_run>[:5]):\n    <block>",
        "for $ITEM, $ITEM2 in zip(LIST, OTHER[1:]):\n    <block>",
        "for $ITEM in reversed(LIST):\n    if <bool+>:\n        <jump_name>\n    <block>",
    ],
}
# A list looks empty while it is being sorted in place, so these keys read only their argument.
NUMBER_LIST_RULES: Rules = {
    "fresh_ITEM": ["<ITEM_literal>"],
    "ITEM": ["sum(<ITEM_list>)", "<extreme_name>(<ITEM_list>)"],
    "ITEM_list": ["sorted(<ITEM_list>)"],
    "bool": ["<ITEM_list> <order_op> <ITEM_list>"],
    "statement": [
        "LIST.sort()",
        "LIST.sort(key=lambda item: item // 2, reverse=bool(<bool>))",
        "LIST[<int_draw> % len(LIST)] <add_op>= <ITEM_literal>",
    ],
}
BODY_LIST_RULES: Rules = {
    "statement": [
        "LIST.sort(key=lambda body: body.position)",
        "LIST.sort(key=lambda body: (body.hits % 3, -body.speed), reverse=True)",
        "LIST[<int_draw> % len(LIST)].hits += 1",
        "for $body in LIST:\n    $body.move(<unit+>)",
    ],
}


def _for_item(item: str, *tables: Rules) -> Rules:
    """Join tables of list rules, and write them out for one kind of item."""
    literal = "<draw>" if item == "float" else "<int_draw>"
    joined: Rules = {}
    for table in tables:
        for kind, texts in table.items():
            joined.setdefault(kind.replace("ITEM", item), []).extend(
                text.replace("LIST", "<ITEM_list_var#1>")
                .replace("OTHER", "<ITEM_list_var#2>")
                .replace("<ITEM_literal>", literal)
                .replace("ITEM", item)
                for text in texts
            )
    return joined


def _list_topic(item: str, further_rules: Rules, mix_item: str = "mix(h, item)") -> Topic:
    """Return the topic of two lists that hold this kind of item."""
    return Topic(
        name=f"{item}_lists",
        start=f"""
            self.{item}_list = [<fresh_{item}> for _ in range(<positive> + 1)]
            self.other_{item}_list = [<fresh_{item}>, <fresh_{item}>, <fresh_{item}>]
        """,
        digest=f"""
            for item in self.{item}_list:
                h = {mix_item}
            h = mix(h, len(self.{item}_list))
            for item in self.other_{item}_list:
                h = {mix_item}
        """,
        leaves=_for_item(item, LIST_LEAVES),
        rules=_for_item(item, LIST_RULES, further_rules),
    )


FLOAT_LISTS = _list_topic("float", NUMBER_LIST_RULES)
INT_LISTS = _list_topic("int", NUMBER_LIST_RULES)
BODY_LISTS = _list_topic("body", BODY_LIST_RULES, mix_item="item.digest(h)")

NESTED_LISTS = Topic(
    name="nested_lists",
    start="self.rows = <rows>",
    digest="""
        for row in self.rows:
            h = mix(h, len(row))
            for item in row:
                h = mix(h, item)
    """,
    leaves={
        "float_list_var": ["self.rows[0]", "self.rows[1]", "self.rows[-1]"],
        "rows": [
            "[[<draw> for _ in range(3)] for _ in range(3)]",
            "[[<constant>] * 2] * 3",
            "[[<draw>], self.float_list, [<draw>, <constant>]]",
        ],
    },
    rules={
        "float_list": ["[row[0] for row in self.rows]", "self.rows[<index> % 3]"],
        "float": ["sum(<float+> for row in self.rows for $float in row)"],
        "statement": [
            "self.rows[0], self.rows[1] = self.rows[1], self.rows[0]",
            "self.rows[<index> % 3][-1] += <unit>",
            "self.rows = self.rows[::-1]",
            "self.rows = [row[:] for row in self.rows]",
            "self.rows.append(self.rows.pop(0))",
            "self.rows.sort(key=lambda row: row[0])",
            "$copy = self.rows[:]\n$copy[0][0] = <stored_float>\n$copy[1] = [<draw>]",
        ],
        "compound": ["for $float_list in self.rows:\n    <block>"],
    },
)

DEQUES = Topic(
    name="deques",
    definitions="from collections import deque",
    start="""
        self.queue = deque([<draw>, <draw>])
        self.recent = deque([<constant>], maxlen=<positive> + 1)
    """,
    digest="""
        for item in self.queue:
            h = mix(h, item)
        for k in range(len(self.recent)):
            h = mix(h, self.recent[k] + k)
    """,
    leaves={
        "deque_var": ["self.queue", "self.recent"],
        "float_var": ["<deque_var>[0]", "<deque_var>[-1]"],
        "append_name": ["append", "appendleft"],
        "pop_name": ["pop", "popleft"],
    },
    rules={
        "float": ["sum(<deque_var#1>) / len(<deque_var#1>)", "<extreme_name>(<deque_var>)"],
        "int": ["len(<deque_var>)"],
        "bool": ["<float> in <deque_var>"],
        "float_list": ["list(<deque_var>)"],
        "statement": [
            *["if len(<deque_var#1>) < 9:\n    <deque_var#1>.<append_name>(<stored_float>)"] * 4,
            *["if len(<deque_var#1>) > 1:\n    self.note(<deque_var#1>.<pop_name>())"] * 2,
            "if len(<deque_var#1>) < 8:\n    <deque_var#1>.extend([<stored_float>, <draw>])",
            "if len(<deque_var#1>) < 8:\n    <deque_var#1>.extendleft([<stored_float>, <draw>])",
            "if len(<deque_var#1>) > 1:\n    <deque_var#1>.remove(<deque_var#1>[-1])",
            "if len(<deque_var#1>) > 2:\n    del <deque_var#1>[1]",
            "if len(<deque_var#1>) == 1:\n    <deque_var#1>.insert(<digit>, <stored_float>)",
            "<deque_var#1>[<index> % len(<deque_var#1>)] += <unit>",
            "<deque_var>.rotate(<int>)",
            "<deque_var>.reverse()",
            "<deque_var> = <deque_var>",
            "<deque_var> = <deque_var>.copy()",
            "<deque_var#1>.clear()\n<deque_var#1>.append(<draw>)",
        ],
        "compound": [
            "$deque = <deque_var>\n<block>\nself.note($deque[0])",
            "for $float in list(<deque_var>):\n    <block>",
        ],
    },
)

DICTS = Topic(
    name="dicts",
    definitions="""
        KEYS = ("food", "water", "heat")
        PRICES = {"food": <digit>, "water": <digit>, "heat": <digit>}
    """,
    start="""
        self.stock = {"food": <draw>, "water": <constant>, "heat": <draw>}
        self.spare = {"heat": <draw>, "food": <draw>, "water": <constant>}
    """,
    digest="""
        for value in self.stock.values():
            h = mix(h, value)
        for key in self.spare:
            h = mix(h, self.spare[key] + len(key))
    """,
    leaves={
        "dict_var": ["self.stock", "self.spare"],
        "key": ["'food'", "'water'", "'heat'"],
        "float_var": ["<dict_var>['food']", "<dict_var>['heat']"],
    },
    rules={
        "key": [
            "KEYS[<index> % 3]",
            "<key> if <bool> else <key>",
            "<extreme_name>(<dict_var>, key=lambda $key: <dict_var>[$key])",
            "<extreme_name>(<dict_var#1>, key=<dict_var#1>.get)",
        ],
        "float": ["<dict_var>[<key>]", "sum(<dict_var>.values())", "<dict_var>.get('air', 0.5)"],
        "int": ["PRICES[<key>]", "len(<dict_var>)"],
        "bool": ["<key> == <key>", "<key> in <dict_var>", "<dict_var> == <dict_var>"],
        "float_list": ["list(<dict_var>.values())"],
        "statement": [
            *["<dict_var>[<key>] = <stored_float>", "<dict_var>[<key>] <add_op>= <unit>"] * 2,
            "<dict_var#1> = <dict_var>\n<dict_var#1>[<key>] = <stored_float>",
            "<dict_var> = dict(<dict_var>)",
            "<dict_var> = <dict_var>.copy()",
            "<dict_var> = {$key: <stored_float+> for $key, $float in <dict_var>.items()}",
            "<dict_var>.update({'water': <stored_float>})",
            "self.stock, self.spare = self.spare, self.stock",
        ],
        "compound": [
            "$dict = <dict_var>\n<block>\nself.note($dict[<key>])",
            "for $key, $float in <dict_var>.items():\n    <block>",
        ],
    },
)
