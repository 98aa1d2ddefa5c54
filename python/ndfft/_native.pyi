from typing import Any

from ndfft._calls import Operation, Spec

xla_cpu_handler: object
xla_cuda_handler: object

def execute(
    operation: Operation,
    target: int,
    place: int | tuple[int, int, Any],
    overwrite_input: bool,
    output_count: int,
    /,
    *arrays: tuple[Any, ...],
) -> None:
    """The arrays are the inputs, then the outputs. native/arrays.h defines them and `place`."""

def check(operation: Operation, target: int, inputs: tuple[Spec, ...], output: Spec, /) -> None:
    """Raises what `execute` would for such arrays. Needs no device."""

def cache_stats() -> tuple[int, int, int, int, int]: ...
def clear_cache() -> None: ...
def next_fast_length(n: int, /) -> int: ...
