"""Python's operators on arrays, such as `+`, `<` and `@`."""

import operator
from typing import Any

import numpy as np


def _binary(function: Any) -> Any:
    """Return an array's three methods for an operator: plain, reflected and in place."""

    def forward(self: Any, other: Any) -> Any:
        return self.apply(function, self, other)

    def backward(self: Any, other: Any) -> Any:
        return self.apply(function, other, self)

    def in_place(self: Any, other: Any) -> Any:
        return self.update(function, other)

    return forward, backward, in_place


class ArrayOperators:
    """The base of arrays that gives them operators. The subclass provides `apply` and `update`."""

    __add__, __radd__, __iadd__ = _binary(operator.add)
    __sub__, __rsub__, __isub__ = _binary(operator.sub)
    __mul__, __rmul__, __imul__ = _binary(operator.mul)
    __truediv__, __rtruediv__, __itruediv__ = _binary(operator.truediv)
    __floordiv__, __rfloordiv__, __ifloordiv__ = _binary(operator.floordiv)
    __mod__, __rmod__, __imod__ = _binary(operator.mod)
    __pow__, __rpow__, __ipow__ = _binary(operator.pow)
    __and__, __rand__, __iand__ = _binary(operator.and_)
    __or__, __ror__, __ior__ = _binary(operator.or_)
    __xor__, __rxor__, __ixor__ = _binary(operator.xor)
    __lshift__, __rlshift__, __ilshift__ = _binary(operator.lshift)
    __rshift__, __rrshift__, __irshift__ = _binary(operator.rshift)
    __lt__, __le__ = _binary(operator.lt)[0], _binary(operator.le)[0]
    __gt__, __ge__ = _binary(operator.gt)[0], _binary(operator.ge)[0]
    __eq__, __ne__ = _binary(operator.eq)[0], _binary(operator.ne)[0]

    def __neg__(self: Any) -> Any:
        return self.apply(lambda x: -x, self)

    def __pos__(self: Any) -> Any:
        return self * 1

    def __invert__(self: Any) -> Any:
        return self.apply(lambda x: ~x, self)

    def __abs__(self: Any) -> Any:
        return self.apply(abs, self)

    def __bool__(self: Any) -> bool:
        if self.size != 1:
            raise ValueError
        return bool(self.at(0, 0))

    def __contains__(self: Any, value: Any) -> Any:
        return (self == value).any()

    def __matmul__(self: Any, other: Any) -> Any:
        return np.dot(self, other)

    def __rmatmul__(self: Any, other: Any) -> Any:
        return np.dot(other, self)
