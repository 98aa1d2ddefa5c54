from typing import Any

from ndfft._calls import Ints, Spec

Box = tuple[Ints, Ints]  # A start and a shape.
Side = tuple[str, Ints, Ints, Ints]  # The C++ name of the type, the global shape, and a box.

class Plan:
    def execute(self, place: Any, x: tuple[Any, ...], out: tuple[Any, ...], /) -> None:
        """native/arrays.h defines the arguments."""

    def inverse(self) -> Plan: ...
    def adjoint(self) -> Plan: ...
    def sides(self) -> tuple[Side, Side]: ...
    def explain(self) -> str: ...

def create(
    comm: int,
    gpu: int,
    spec: Spec,
    transform: tuple[int, Ints, Ints, Ints, int, int],
    boxes: tuple[Box | None, Box | None],
    /,
) -> Plan:
    """`comm` is a Fortran handle, and `gpu` is -1 for the CPU.

    `transform` is the kind, axes, lengths, modes, norm and centering, with enums as their numbers.
    """

def check_gpu(gpu: int, /) -> None: ...
