"""What the public functions of every namespace are made of."""

from collections.abc import Callable, Sequence
from typing import Any, Literal

Axes = int | Sequence[int] | None
Norm = Literal["backward", "ortho", "forward"] | None
Centering = Literal["spectrum", "signal", "both"] | None
Precision = Literal["float16", "bfloat16", "float32", "float64"] | None
Mode = Literal["full", "same", "valid"]
Edges = Literal["reflect", "zero"]


class Function:
    """One of several functions that share a signature and differ in the operator that they call.

    A subclass's `__call__` spells the signature out once, for type checkers and `inspect`.
    """

    __call__: Callable[..., Any]

    def __init__(self, name: str, like: str, kind: str = "") -> None:
        self.__name__ = self.__qualname__ = name
        self.__doc__ = f"As `{like}.{name}`. {type(self).__doc__ or ''}".strip()
        self.kind = kind or name.rstrip("2n") + "n"  # "rfft", "rfft2" and "rfftn" are all "rfftn".

    def __repr__(self) -> str:
        return f"<ndfft function {self.__name__}>"
