"""The world generator's rules for NumPy.

Every vector in a world has N items, and every matrix has N rows and N columns. A `view` shares its
memory with stored state. Some scalars are left as NumPy's own, which round and add differently
from Python's.
"""

from benchmarks._world_grammar import Topic

VECTORS = Topic(
    name="vectors",
    definitions="import numpy as np\nN = <size>",
    start="""
        self.u = np.array([<draw> for _ in range(N)])
        self.v = <fresh_vector>
    """,
    digest="""
        for k in range(N):
            h = mix(mix(h, float(self.u[k])), float(self.v[k]))
    """,
    leaves={
        # NumPy sums eight or more items in a different order.
        "size": ["3", "3", "4", "5", "9"],
        "vector_var": ["self.u", "self.v"],
        "vector": ["<view>"],
        "fresh_vector": [
            "np.zeros(N)",
            "np.ones(N)",
            "np.full(N, <constant>)",
            "np.linspace(-1, 2, N)",
            "np.arange(N) * 0.3",
            "np.random.uniform(-1, 1, N)",
            "np.random.randn(N)",
        ],
        "float_var": ["<vector_var>[0]", "<vector_var>[-1]"],
        "mask": ["<vector_var> <order_op> <constant>"],
        "array_slice": ["1:", ":-1", "::2", "::-1", "-2:", "::-2", "1:-1", "-9:2", "2:0:-1"],
        "reduction_name": ["sum", "mean", "min", "max"],
        "ufunc_name": ["abs", "sign", "floor", "round", "square", "sin", "tanh"],
    },
    rules={
        "view": ["<vector_var>", "<vector_var>", "<vector_var>[::-1]", "<vector_var>[:]"],
        "stored_vector": [
            "np.clip(<vector>, -3, 3)",
            "<vector> % 4.0 - 2.0",
            "<view>",
            "<view>.copy()",
        ],
        "vector": [
            *["<vector> <ring_op> <vector>"] * 2,
            "<vector> <ring_op> <number>",
            "<float> - <vector>",
            "<vector> / (np.abs(<vector>) + 0.5)",
            "<vector> <floor_op> -0.75",
            "<vector> * <mask>",
            "<vector> ** 2",
            "-<vector>",
            "<fresh_vector>",
            "np.<ufunc_name>(<vector>)",
            "np.sqrt(abs(<vector>))",
            "np.<extreme_name>imum(<vector>, <vector>)",
            "np.where(<mask>, <vector>, <float>)",
            "np.roll(<vector>, <int>)",
            "np.array(<vector>)",
            "np.sort(<vector>)",
            "np.cumsum(<vector>)",
            "np.array([<float+> for $int in range(N)])",
        ],
        "mask": ["<vector> <compare_op> <vector>", "<mask> <bit_op> <mask>", "~<mask>"],
        "float": [
            "<vector>[<index> % N]",
            "<vector>.<reduction_name>()",
            "float(np.<reduction_name>(<vector>[<array_slice>]))",
            "<vector>[<mask>].sum()",
            "np.dot(<vector>, <vector>)",
            "float(<vector> @ <vector>)",
            "np.linalg.norm(<vector>)",
            "np.clip(<float>, -1, 1)",
        ],
        "int": ["int(np.argmax(<vector>))", "<vector>.argmin()", "int(<mask>.sum())"],
        "bool": ["<mask>.any()", "bool(np.all(<mask>))", "<vector_var> is <vector_var>"],
        "float_list": ["<stored_vector>.tolist()"],
        "statement": [
            *["<vector_var> = <stored_vector>"] * 3,
            "<vector_var#1> = <view>\n<vector_var#1>[0] = <stored_float>",
            "<vector_var#1>, <vector_var#2> = <vector_var#2>, <vector_var#1>",
            "<vector_var#1> <ring_op>= <vector>\n<vector_var#1> %= 3.0",
            "<vector_var#1> <add_op>= <vector_var#1>[::-1]\n<vector_var#1> %= 3.0",
            "<vector_var#1>[1:] <add_op>= <vector_var#1>[:-1]\n<vector_var#1> %= 3.0",
            "<vector_var> *= <unit>",
            "<view>[:] = <stored_vector>",
            "<vector_var#1>[1:] = <vector_var#1>[:-1]",
            "<view>[<array_slice>] = <stored_float>",
            "<view>[<array_slice#1>] = <stored_vector>[<array_slice#1>]",
            "<view>[<index> % N] <add_op>= <unit>",
            "<view>[<mask>] = <stored_float>",
            "<view>[<mask>] *= -0.5",
            "$part = <view>[<array_slice>]\n$part += <unit>",
        ],
        "compound": [
            "$vector = <view>\n<block>\nself.note($vector[1])",
            "$vector = <stored_vector>\n<block>\n<vector_var> = $vector",
            "for $float in <view>:\n    <block>",
        ],
    },
    rare={
        "vector": ["np.round(<vector>, 2)", "np.arctan2(<vector>, <vector>)"],
        "float": ["np.linalg.norm(<vector>, <digit> % 3)", "<vector>.std()"],
        "statement": ["<view>.sort()", "np.clip(<vector>, -2, 2, out=<vector_var>)"],
    },
)

MATRICES = Topic(
    name="matrices",
    start="""
        self.m = np.array([[<draw> for _ in range(N)] for _ in range(N)])
        self.w = <fresh_matrix>
    """,
    digest="""
        for row in range(N):
            for column in range(N):
                h = mix(mix(h, float(self.m[row, column])), float(self.w[row][column]))
    """,
    leaves={
        "matrix_var": ["self.m", "self.w"],
        "matrix": ["<matrix_view>"],
        "fresh_matrix": ["np.zeros((N, N))", "np.eye(N)", "np.random.rand(N, N)"],
        "float_var": ["<matrix_var>[0, 1]", "<matrix_var>[-1][0]"],
        "axis": ["0", "1", "-1"],
    },
    rules={
        "matrix_view": [
            *["<matrix_var>", "<matrix_var>.T"] * 2,
            "<matrix_var>[::-1]",
            "<matrix_var>[:, ::-1]",
        ],
        "stored_matrix": [
            "np.clip(<matrix>, -2, 2)",
            "<matrix> % 3.0 - 1.5",
            "<matrix_view>",
            "<matrix_view>.copy()",
        ],
        "matrix": [
            "<matrix> <ring_op> <matrix>",
            "<matrix> <ring_op> <vector>",
            "<vector>[:, None] <ring_op> <vector>",
            "<matrix> - <vector>.reshape(N, 1)",
            "<matrix> * <float>",
            "<matrix> @ <matrix>",
            "np.outer(<vector>, <vector>)",
            "np.where(<matrix> > <float>, <matrix>, <vector>)",
            "np.roll(<matrix>, <digit>, axis=<axis>)",
        ],
        "view": ["<matrix_view>[<digit> % N]", "<matrix_view>[:, <digit> % N]"],
        "vector": [
            "<matrix> @ <vector>",
            "np.dot(<vector>, <matrix>)",
            "<matrix>.<reduction_name>(axis=<axis>)",
            "<matrix>[<array_slice>].sum(axis=0)",
            "np.linalg.norm(<matrix>, axis=<axis>)",
        ],
        "mask": ["(<matrix> > <float>).any(axis=<axis>)"],
        "float": [
            "<matrix>[<index> % N, <index> % N]",
            "float(<matrix>.<reduction_name>())",
            "<matrix>[<array_slice>, <array_slice>].sum()",
        ],
        "int": ["int(<matrix>.argmax())", "<matrix>[<array_slice>].shape[0]"],
        "statement": [
            *["<matrix_var> = <stored_matrix>"] * 3,
            "<matrix_var#1> = <matrix_var#1>.T",
            "<matrix_var#1>[0], <matrix_var#1>[1] = <matrix_var#1>[1], <matrix_var#1>[0]",
            "<matrix_var#1>[[0, 1]] = <matrix_var#1>[[1, 0]]",
            "<matrix_var#1> <add_op>= <matrix_var#1>.T\n<matrix_var#1> %= 3.0",
            "<matrix_var#1> <ring_op>= <view>\n<matrix_var#1> %= 3.0",
            "<matrix_view>[:] = <stored_matrix>",
            "<matrix_view>[<index> % N] = <stored_vector>",
            "<matrix_view>[<index> % N, <index> % N] += <unit>",
            "<matrix_view>[<array_slice>, <array_slice>] = <stored_float>",
            "<matrix_var>[<matrix> > <float>] = <stored_float>",
            "<matrix_var>[<mask>] *= <unit>",
        ],
        "compound": [
            "$matrix = <matrix_view>\n<block>\nself.note($matrix[1, 0])",
            "for $vector in <matrix_view>:\n    <block>",
        ],
    },
    rare={"vector": ["<matrix>.flatten()[1 : N + 1]"], "matrix": ["np.roll(<matrix>, <digit>)"]},
)

INTEGER_ARRAYS = Topic(
    name="integer_arrays",
    start="""
        self.counts = np.array([<int_draw> for _ in range(N)])
        self.board = np.zeros((2, N), dtype=int)
        self.lit = np.zeros(N, dtype=bool)
        self.seen = np.ones((2, N), dtype=bool)
    """,
    digest="""
        for k in range(N):
            h = mix(mix(h, int(self.counts[k])), bool(self.lit[k]))
            for row in range(2):
                h = mix(mix(h, int(self.board[row, k])), bool(self.seen[row, k]))
    """,
    leaves={
        "counts_var": ["self.counts", "self.counts", "self.board[0]", "self.board[-1]"],
        "counts": ["<counts_var>", "<counts_var>", "np.arange(N)"],
        "mask_var": ["self.lit", "self.lit", "self.seen[1]"],
        "mask": ["<mask_var>"],
        "int_var": ["<counts_var>[1]"],
    },
    rules={
        "counts": [
            "<counts> <ring_op> <counts>",
            "<counts> <floor_op> <divisor>",
            "<counts> <bit_op> <int>",
            "<counts> + <mask>",
            "<counts>[::-1]",
            "(<stored_vector> * 3).astype(int)",
            "np.where(<mask>, <counts>, <digit>)",
            "np.roll(<counts>, <digit>)",
            "self.board.sum(axis=0)",
        ],
        "vector": ["<counts> / <divisor>", "<counts> * <vector>", "<vector>[<counts> % N]"],
        "mask": ["<counts> <compare_op> <int>", "<mask> + <mask>", "self.seen.all(axis=0)"],
        "int": ["<counts>[<index> % N]", "int(<counts>.sum())", "np.count_nonzero(<mask>)"],
        "float": ["<counts>.mean()", "self.seen.mean()"],
        "bool": ["<mask>[<index> % N]"],
        "statement": [
            "<counts_var> = <counts> % 23 - 11",
            "<counts_var> = <counts_var>",
            "<counts_var>[<int_draw> % N] += 1",
            "<counts_var>[<index> % N] = <stored_float>",
            "<counts_var>[<counts> % N] += 1",
            "<counts_var>[<mask>] -= <digit>",
            "<counts_var> //= -2",
            "self.board[0], self.board[1] = self.board[1], self.board[0]",
            "self.board += <counts> % 3",
            "self.board[self.seen] = <stored_int>",
            "self.seen = self.board > <counts>",
            "self.seen.T[<index> % N] = <bool>",
            "<mask_var> = <mask>",
            "<mask_var> <bit_op>= <mask>",
            "<mask_var>[<index> % N] = <number>",
        ],
        "compound": ["$counts = <counts_var>\n<block>\nself.note($counts[0])"],
    },
)
