"""ndfft.torch against torch.fft, and under PyTorch's own checks. On a GPU too, if there is one."""

import functools
import io
from concurrent.futures import ThreadPoolExecutor

import ndfft
import ndfft.torch as ops
import pytest
import reference
import torch
from reference import FFTS, random_array, random_transform, random_view
from torch.utils._python_dispatch import TorchDispatchMode

CASES = reference.operator_cases(ops) | {
    "planar_fft2": (lambda _, *z: torch.stack(ops.planar.fft2(z)), [((3, 4), False)] * 2),
    "planar_rfft": (lambda _, x: torch.stack(ops.planar.rfft(x, 5)), [((3, 4), False)]),
    "planar_irfft": (lambda _, *z: ops.planar.irfft(z), [((3, 4), False)] * 2),
}
needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU")


@pytest.fixture(params=["cpu", pytest.param("cuda", marks=needs_gpu)])
def device(request):
    return request.param


@pytest.fixture
def rng(request):
    torch.manual_seed(0)
    return reference.generator(request.node.name)


def assert_close(actual, expected):
    assert actual.device == expected.device
    reference.assert_close(actual.numpy(force=True), expected.numpy(force=True))


def strided(rng, shape, dtype, device):
    view = torch.from_numpy(random_view(rng, shape, dtype, steps=(1, 2)))
    return torch.empty_strided(shape, view.stride(), dtype=view.dtype, device=device).copy_(view)


def case(name, rng, device):
    function, specs = CASES[name]
    window = torch.from_numpy(rng.uniform(1, 2, 6)).to(device)
    arrays = [random_array(rng, shape, complex if c else float) for shape, c in specs]
    operands = [torch.from_numpy(x).to(device).requires_grad_() for x in arrays]
    return functools.partial(function, window), operands


def calls():
    stats = ndfft.cache_stats()
    return stats.hits + stats.misses


@pytest.mark.parametrize("name", FFTS)
def test_values_and_gradients_match_torch(rng, device, name):
    for _ in range(10 if device == "cpu" else 2):  # Each new case compiles kernels on a GPU.
        shape, dtype, arguments = random_transform(rng, name)
        x = strided(rng, shape, dtype, device).requires_grad_()
        # The CPU's is the reference: cuFFT's result is undefined for what is not Hermitian.
        expected = getattr(torch.fft, name)(x.cpu(), *arguments).to(device)
        actual = getattr(ops, name)(x, *arguments)
        assert_close(actual, expected)
        gradient = torch.randn_like(expected)
        assert_close(*[torch.autograd.grad(y, x, gradient)[0] for y in (actual, expected)])


@pytest.mark.parametrize("name", CASES)
def test_derivatives(rng, device, name):
    function, operands = case(name, rng, device)
    checks = {"check_batched_grad": True, "fast_mode": True}
    torch.autograd.gradcheck(function, operands, check_forward_ad=True, **checks)
    torch.autograd.gradgradcheck(function, operands, check_fwd_over_rev=True, **checks)


class Recorder(TorchDispatchMode):
    def __init__(self):
        super().__init__()
        self.calls = []

    def __torch_dispatch__(self, func, types, args=(), kwargs=None):
        if func is torch.ops.ndfft.apply.default:
            self.calls.append(args)
        return func(*args, **kwargs or {})


@pytest.mark.parametrize("name", CASES)
def test_opcheck(rng, device, name):
    function, operands = case(name, rng, device)
    with Recorder() as recorder, torch.no_grad():
        function(*operands)
    ((first, second, words, *rest),) = recorder.calls
    first = first.detach().requires_grad_(not words.startswith("power"))
    torch.library.opcheck(torch.ops.ndfft.apply.default, (first, second, words, *rest))


@pytest.mark.parametrize("name", CASES)
def test_vmap_of_values_and_gradients(rng, name):
    function, operands = case(name, rng, "cpu")
    gradient = torch.func.grad(lambda *x: function(*x).abs().square().sum(), len(operands) - 1)
    for mapped in range(len(operands)):
        batch = [torch.randn_like(operands[mapped]) for _ in range(3)]
        dims = tuple(1 if i == mapped else None for i in range(len(operands)))

        def with_one(x, mapped=mapped):
            return [x if i == mapped else other for i, other in enumerate(operands)]

        for f in (function, gradient):
            expected = torch.stack([f(*with_one(x)) for x in batch])
            assert_close(torch.vmap(f, dims)(*with_one(torch.stack(batch, 1))), expected)


def test_vmap_over_windows(rng):
    x, windows = torch.randn(40), torch.rand(3, 8)
    expected = torch.stack([ops.stft(x, window) for window in windows])
    assert_close(torch.vmap(ops.stft, (None, 0))(x, windows), expected)


def test_types(rng, device):
    x = torch.randint(0, 9, (2, 8), device=device)
    for dtype in (torch.bool, torch.uint8, torch.int16, torch.int64):
        assert_close(ops.rfft(x.to(dtype)), torch.fft.rfft(x.to(dtype)))
    assert_close(ops.rfft(x.bfloat16()), torch.fft.rfft(x))
    assert_close(ops.rfft(x.half(), precision="float32"), torch.fft.rfft(x))
    assert ops.rfft(x.half()).dtype == torch.complex32
    assert [plane.dtype for plane in ops.planar.rfft(x.bfloat16())] == [torch.bfloat16] * 2
    with torch.autocast(device, torch.float16):
        assert ops.rfft(x.half()).dtype == torch.fft.rfft(x.half()).dtype
    leaf = x.bfloat16().requires_grad_()
    ops.rfft(leaf).real.sum().backward()
    assert leaf.grad.dtype == torch.bfloat16
    assert ndfft.rfft(x).dtype == torch.complex128  # The top level has SciPy's types.
    assert ops.rfft(x.to("meta")).shape == (2, 5)


def test_lazy_views_out_and_edge_arguments(rng, device):
    z = torch.randn(4, 6, dtype=torch.complex64, device=device)
    assert_close(ops.fft(z.conj()), torch.fft.fft(z.conj()))
    assert_close(ops.rfft(z.conj().imag), torch.fft.rfft(-z.imag))
    assert_close(ops.irfftn(z, (-1, -1)), torch.fft.irfftn(z.cpu(), (-1, -1)).to(device))
    assert_close(ops.fftn(z, dim=()), z)
    for out in (z.new_empty(0), torch.empty_like(z).conj()):
        assert ops.fft(z, out=out) is out
        assert_close(out, torch.fft.fft(z))


@pytest.mark.parametrize(
    "call",
    [
        lambda m, x: m.fft(x, 0),
        lambda m, x: m.fft(x, dim=2),
        lambda m, x: m.fft(x, norm="none"),
        lambda m, x: m.fft(x.tolist()),
        lambda m, x: m.rfft(x + 1j),
        lambda m, x: m.irfft(x[:, :1]),
        lambda m, x: m.fftn(x, dim=(0, -2)),
        lambda m, x: m.fftn(x, (2, 2, 2)),
        lambda m, x: m.fft(x, out=x.clone()),
    ],
)
def test_raises_what_torch_raises(call):
    with pytest.raises(Exception) as torchs:  # noqa: B017 - its type is the expected value.
        call(torch.fft, torch.ones(2, 4))
    with pytest.raises(torchs.type):
        call(ops, torch.ones(2, 4))


class Layer(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.taps = torch.nn.Parameter(torch.randn(1, 5))
        self.register_buffer("window", torch.hann_window(8))

    def forward(self, x):
        real, imag = ops.planar.rfft(ops.convolve(x, self.taps, "same", -1))
        x = ops.dct(ops.planar.irfft((real * 2, imag.sin()), x.shape[-1]))
        return ops.power_spectrogram(ops.irfft2(ops.rfft2(x), x.shape), self.window)


def test_compiles_once_for_every_shape(rng, device):
    torch.compiler.reset()
    layer = Layer().to(device)
    backend = "inductor" if device == "cuda" else "aot_eager"
    compiled = torch.compile(layer, fullgraph=True, dynamic=True, backend=backend)
    for index, shape in enumerate([(3, 40), (4, 57)]):
        x = torch.randn(shape, device=device)
        with torch.compiler.set_stance("fail_on_recompile" if index else "default"):
            results = compiled(x), layer(x)
        torch.testing.assert_close(*results, rtol=1e-3, atol=1e-2)
        gradients = [torch.autograd.grad(y.mean(), layer.taps) for y in results]
        torch.testing.assert_close(*gradients, rtol=1e-3, atol=1e-2)


def test_the_top_level_breaks_the_graph_but_runs(rng):
    x = torch.randn(3, 8)
    compiled = torch.compile(lambda x: ndfft.rfft(x + 1), backend="aot_eager")
    assert_close(compiled(x), torch.fft.rfft(x + 1))


def test_export_survives_saving(rng):
    layer, x, file = Layer(), torch.randn(3, 40), io.BytesIO()
    shapes = [{0: torch.export.Dim("batch")}]
    torch.export.save(torch.export.export(layer, (x,), dynamic_shapes=shapes), file)
    file.seek(0)
    x = torch.randn(5, 40)
    torch.testing.assert_close(torch.export.load(file).module()(x), layer(x), rtol=1e-4, atol=1e-2)


def test_enabled_catches_functions_bound_earlier(rng, device):
    mix = functools.partial(torch.fft.fftn, dim=(1, 2))
    x = torch.randn(2, 6, 8, device=device)
    expected, before = mix(x), calls()
    with ops.enabled():
        assert_close(mix(x), expected)
        assert_close(torch.compile(mix, fullgraph=True, backend="aot_eager")(x), expected)
    assert calls() == before + 2


@pytest.mark.filterwarnings("ignore:A window was not provided")
@pytest.mark.parametrize("dtype", [torch.float64, torch.complex128])
@pytest.mark.parametrize(
    "options",
    [{}, {"hop_length": 3, "normalized": True}, {"win_length": 11}, {"center": False}],
)
def test_enabled_runs_stft_and_istft(rng, device, dtype, options):
    x = torch.randn(2, 99, dtype=dtype, device=device)
    window = torch.rand(11, dtype=torch.float64, device=device) + 1
    options = options | ({"window": window} if "win_length" in options else {})

    def there_and_back():
        frames = x.stft(16, pad_mode="constant", return_complex=True, **options)
        return frames, torch.istft(frames, 16, return_complex=dtype.is_complex, **options)

    expected, before = there_and_back(), calls()
    with ops.enabled():
        actual = there_and_back()
    assert calls() == before + 2
    for pair in zip(actual, expected, strict=True):
        assert_close(*pair)


def test_enabled_stft_compiles(rng):
    def magnitudes(x):
        return torch.stft(x, 8, window=torch.hann_window(8), return_complex=True).abs()

    x = torch.randn(2, 40)
    expected, before = magnitudes(x), calls()
    with ops.enabled():
        assert_close(torch.compile(magnitudes, fullgraph=True, backend="aot_eager")(x), expected)
    assert calls() == before + 1


@pytest.mark.filterwarnings("ignore")
def test_torchscript_tracing_is_refused():
    with pytest.raises(RuntimeError, match="torch.export"):
        torch.jit.trace(lambda x: ops.fft(x), torch.ones(4))


def test_enabled_leaves_the_rest_to_torch(rng):
    class Subclass(torch.Tensor):
        pass

    x, window, before = torch.randn(1, 64), torch.rand(8), calls()
    with ops.enabled():
        assert isinstance(torch.fft.fft(x.as_subclass(Subclass)), Subclass)
        torch.stft(x, 8, window=window, pad_mode="circular", return_complex=True)
        torch.stft(x, 8, window=window.requires_grad_(), return_complex=True).abs().sum().backward()
        with pytest.raises(RuntimeError, match="Invalid number of data points"):
            torch.fft.fft(x, 0)
    assert window.grad is not None
    assert calls() == before


def test_threads_on_their_own_streams(rng, device):
    def work(x):
        stream = torch.cuda.Stream() if device == "cuda" else None
        with torch.cuda.stream(stream):
            y = x.to(device)
            for _ in range(20):
                y = ops.irfft2(ops.rfft2(y + 1))
            return y.cpu()

    inputs = [torch.randn(16, 256, 256, dtype=torch.float64) for _ in range(8)]
    with ThreadPoolExecutor(8) as pool:
        for x, y in zip(inputs, pool.map(work, inputs), strict=True):
            torch.testing.assert_close(y, x + 20)


@pytest.mark.filterwarnings("ignore:.*fork")
def test_data_loader_workers(rng):
    x = torch.randn(8, 128, 128)
    expected = ops.rfft2(x)
    loader = torch.utils.data.DataLoader(x, None, num_workers=2, collate_fn=ops.rfft2)
    assert_close(torch.stack(list(loader)), expected)


@needs_gpu
def test_cuda_graph_with_scratch_outlives_the_cache(rng):
    x = torch.randn(4, 1 << 18, device="cuda", requires_grad=True)

    def step(fft):
        return torch.autograd.grad(fft.rfft(x).abs().square().sum(), x)[0]

    stream, graph = torch.cuda.Stream(), torch.cuda.CUDAGraph()
    stream.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(stream):
        step(ops)
    with torch.cuda.graph(graph, stream=stream):
        gradient = step(ops)
    ndfft.clear_cache()
    x.data.normal_()
    graph.replay()
    assert_close(gradient, step(torch.fft))


@needs_gpu
def test_gpu_memory_is_torchs_and_comes_back(rng):
    x = torch.randn(4, 1 << 18, device="cuda")
    before = torch.cuda.memory_allocated()
    for _ in range(1000):
        ops.rfft(x)
    assert torch.cuda.memory_allocated() == before
    with pytest.raises(torch.OutOfMemoryError):
        ops.fft2(x, (1 << 20, 1 << 20))
    with pytest.raises(RuntimeError, match="not on one"):
        ops.convolve(x, x.cpu())
