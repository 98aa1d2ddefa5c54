"""ndfft.jax against jax.numpy.fft, and under JAX's own checks, on JAX's default device."""

import functools

import jax
import jax.numpy as jnp
import ndfft
import ndfft.jax as ops
import numpy as np
import pytest
import reference
from jax.sharding import AxisType, NamedSharding
from jax.sharding import PartitionSpec as P
from jax.test_util import check_grads
from reference import FFTS, assert_close, random_array, random_transform

jax.config.update("jax_enable_x64", True)
jax.config.update("jax_num_cpu_devices", 4)

CASES = reference.operator_cases(ops)


@pytest.fixture
def rng(request):
    return reference.generator(request.node.name)


def case(name, rng):
    function, specs = CASES[name]
    operands = [jnp.asarray(random_array(rng, s, complex if c else float)) for s, c in specs]
    return functools.partial(function, rng.uniform(1, 2, 6)), operands


@pytest.mark.parametrize("name", [name for name in FFTS if hasattr(jnp.fft, name)])
def test_values_and_gradients_match_jax(rng, name):
    def value_and_gradient(module, x, arguments):
        y, pull_back = jax.vjp(lambda x: getattr(module, name)(x, *arguments), x)
        return y, *pull_back(y * y)

    for _ in range(3):
        shape, dtype, arguments = random_transform(rng, name)
        x = random_array(rng, shape, dtype)
        run = functools.partial(value_and_gradient, arguments=arguments)
        # The CPU's is the reference: cuFFT's result is undefined for what is not Hermitian.
        with jax.default_device(jax.devices("cpu")[0]):
            expected = jax.jit(functools.partial(run, jnp.fft))(x)
        for pair in zip(jax.jit(functools.partial(run, ops))(x), expected, strict=True):
            assert_close(*pair)


@pytest.mark.parametrize("name", CASES)
def test_derivatives(rng, name):
    function, operands = case(name, rng)
    check_grads(function, operands, order=2)


@pytest.mark.parametrize("name", ["rfft2", "dct", *list(CASES)[-7:]])
def test_vmap_of_values_and_gradients(rng, name):
    function, operands = case(name, rng)
    gradient = jax.grad(lambda *x: (abs(function(*x)) ** 2).sum(), len(operands) - 1)
    for mapped, operand in enumerate(operands):
        batch = [random_array(rng, operand.shape, operand.dtype) for _ in range(3)]
        dims = tuple(1 if i == mapped else None for i in range(len(operands)))

        def with_one(x, mapped=mapped):
            return [x if i == mapped else other for i, other in enumerate(operands)]

        for f in (jax.jit(function), jax.jit(gradient)):
            expected = np.stack([f(*with_one(x)) for x in batch])
            assert_close(jax.vmap(f, dims)(*with_one(np.stack(batch, 1))), expected)


def test_vmap_over_windows(rng):
    x, windows = random_array(rng, 40, float), rng.uniform(1, 2, (3, 8))
    expected = np.stack([reference.stft(x, window, 2, 8, True) for window in windows])
    assert_close(jax.vmap(ops.stft, (None, 0))(x, windows), expected)


@pytest.mark.parametrize("dtype", ["bool", "uint8", "int32", "int64", "float16", "bfloat16"])
def test_types(rng, dtype):
    x = jnp.asarray(rng.integers(0, 9, (2, 8))).astype(dtype)
    assert_close(ops.fft(x), jnp.fft.fft(x))
    assert isinstance(ndfft.fft(x), jax.Array)


def test_bad_arguments_are_refused_while_tracing():
    x = jax.ShapeDtypeStruct((4, 4), float)
    with pytest.raises(ValueError):
        jax.eval_shape(lambda x: ops.fftn(x, axes=(0, 0)), x)
    with pytest.raises(ValueError):
        jax.eval_shape(lambda x: ops.spectral_filter(x, x), x)


@pytest.mark.parametrize("axis_type", [AxisType.Auto, AxisType.Explicit])
def test_a_sharded_batch_is_not_gathered(rng, axis_type):
    def loss(x, response):
        return (abs(ops.rfft2(ops.spectral_filter(x, response, axes=(1, 2)))) ** 2).sum()

    x, response = random_array(rng, (8, 6, 10), float), random_array(rng, (1, 6, 6), complex)
    gradients = jax.jit(jax.grad(loss, (0, 1)))
    expected = gradients(x, response)
    mesh = jax.make_mesh((4,), ("batch",), (axis_type,), devices=jax.devices("cpu"))
    with jax.set_mesh(mesh):
        operands = jax.device_put(x, P("batch")), jax.device_put(response, P())
        assert "all-gather" not in gradients.lower(*operands).compile().as_text()
        actual = gradients(*operands)
    assert actual[0].sharding.is_equivalent_to(NamedSharding(mesh, P("batch")), 3)
    for pair in zip(actual, expected, strict=True):
        assert_close(*pair)


def test_a_sharded_axis_and_shard_map(rng):
    x, taps = random_array(rng, (8, 12), float), random_array(rng, (1, 3), float)
    mesh = jax.make_mesh((4,), ("i",), (AxisType.Auto,), devices=jax.devices("cpu"))
    sharded = jax.device_put(x, NamedSharding(mesh, P("i")))
    assert_close(ops.rfft2(sharded), np.fft.rfft2(x))

    convolve = functools.partial(ops.convolve, axes=-1)
    mapped = jax.shard_map(convolve, mesh=mesh, in_specs=(P("i"), P()), out_specs=P("i"))
    gradients = [jax.grad(lambda t, f=f: (f(x, t) ** 2).sum())(taps) for f in (mapped, convolve)]
    assert_close(*gradients)
