"""Lets each device transform its own part of a sharded batch."""

from collections.abc import Callable, Sequence
from typing import Any

import jax
from jax.experimental.custom_partitioning import SdyShardingRule, custom_partitioning
from jax.sharding import AbstractMesh, NamedSharding, PartitionSpec

from ndfft._calls import Call, Ints, is_windowed

# For each dimension of an array, the batch dimension that it follows, if any.
Layout = list[int | None]


def _layouts(call: Call, inputs: Sequence[Any]) -> list[Layout]:
    """Those of the inputs, then the result's. A broadcast dimension follows none."""
    shapes: list[Ints] = [*(x.shape for x in inputs), call.shape]
    if is_windowed(call.operation):
        shapes[1] = (1,)
        batch = list(range(min(len(shapes[0]), len(call.shape)) - 1))
    else:
        rank = len(call.shape)
        batch = [dim for dim in range(rank) if dim - rank not in call.operation.axes]
    return [[d if d in batch and n != 1 else None for d, n in enumerate(s)] for s in shapes]


def _mesh_axes(layouts: list[Layout], shardings: Sequence[Any]) -> dict[int | None, Any]:
    """The mesh axes that split each batch dimension: the first input's to have any."""
    split: dict[int | None, Any] = {}
    used: set[str] = set()
    for layout, sharding in zip(layouts, shardings, strict=False):
        for dim, axes in zip(layout, getattr(sharding, "spec", ()), strict=False):
            names = _names(axes)
            if dim is not None and dim not in split and names and used.isdisjoint(names):
                split[dim] = axes
                used.update(names)
    return split


def _names(axes: Any) -> tuple[str, ...]:
    return () if axes is None else axes if isinstance(axes, tuple) else (axes,)


def _sharding(mesh: Any, layout: Layout, split: dict[int | None, Any]) -> NamedSharding:
    return NamedSharding(mesh, PartitionSpec(*[split.get(dim) for dim in layout]))


def result_sharding(call: Call, inputs: Sequence[Any], shardings: Sequence[Any]) -> NamedSharding:
    layouts = _layouts(call, inputs)
    mesh = max((sharding.mesh for sharding in shardings), key=lambda mesh: len(mesh.axis_names))
    return _sharding(mesh, layouts[-1], _mesh_axes(layouts, shardings))


def like(gradient: jax.Array, operand: Any) -> jax.Array:
    """Where shardings are part of the type, a gradient must have its operand's."""
    if jax.typeof(gradient).sharding.spec == operand.sharding.spec:
        return gradient
    return jax.sharding.reshard(gradient, operand.sharding)


def vary_alike(inputs: Sequence[jax.Array]) -> Sequence[jax.Array]:
    """Under shard_map, a primitive's inputs must vary over the same mesh axes."""
    varying = [_varying(jax.typeof(x)) for x in inputs]
    every = frozenset().union(*varying)
    return [
        x if axes == every else jax.lax.pcast(x, tuple(sorted(every - axes)), to="varying")
        for x, axes in zip(inputs, varying, strict=True)
    ]


def _varying(type: Any) -> frozenset[str]:
    return frozenset(type.mat.varying if hasattr(type, "mat") else type.vma)  # JAX 0.9 has `vma`.


def partitioned(run: Callable[..., jax.Array], call: Call, inputs: Sequence[Any]) -> Any:
    """Returns `run(call, *inputs)` as a function that XLA can split over batch dimensions."""
    layouts = _layouts(call, inputs)

    def partition(mesh: Any, arguments: Any, result: Any) -> Any:
        split = _mesh_axes(layouts, [x.sharding for x in arguments])
        *shardings, sharding = [_sharding(mesh, layout, split) for layout in layouts]
        local = call._replace(shape=sharding.shard_shape(call.shape))
        # The gradient of a broadcast operand is a sum over the batch.
        summed = [n for dim, axes in split.items() if dim not in layouts[-1] for n in _names(axes)]

        def run_locally(*parts: jax.Array) -> jax.Array:
            # Under an explicit mesh, JAX would add shardings to this one device's program.
            with jax.sharding.use_abstract_mesh(AbstractMesh((), ())):
                part = run(local, *parts)
                return jax.lax.psum(part, tuple(summed)) if summed else part

        return mesh, run_locally, sharding, tuple(shardings)

    factors = [
        tuple(f"whole{i}_{j}" if dim is None else f"batch{dim}" for j, dim in enumerate(layout))
        for i, layout in enumerate(layouts)
    ]
    function = custom_partitioning(lambda *arrays: run(call, *arrays))
    function.def_partition(
        partition,
        infer_sharding_from_operands=lambda *shapes: partition(*shapes)[2],
        sharding_rule=SdyShardingRule(tuple(factors[:-1]), (factors[-1],)),
    )
    return function
