"""Compares the operators with SciPy and PyTorch on seeded random cases.

tools/bazel build //testing/peers:driver
python3 testing/peers/check.py bazel-bin/testing/peers/driver [--gpu] [--peers scipy]
"""

import argparse
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np

# In the order of the C++ enumerators.
KINDS = ["fftn", "ifftn", "rfftn", "irfftn", "hfftn", "ihfftn"]
DCT_KINDS = ["dctn", "idctn", "dstn", "idstn"]
NORMS = ["backward", "forward", "ortho"]
MODES = ["full", "same", "valid"]

# Both sides round. A difference in meaning would be of the order of 1.
BOUND = 1e-12


@dataclass
class Case:
    operator: str
    flags: dict[str, Any]
    operands: list[Any]
    expected: Any


def draw(rng: Any, shape: Any, is_complex: bool) -> Any:
    values = rng.uniform(-1, 1, shape)
    return values + 1j * rng.uniform(-1, 1, shape) if is_complex else values


def fft_arguments(rng: Any, number: int) -> tuple[Any, dict[str, Any]]:
    """Returns an input and flags. Each kind meets each normalization in turn."""
    kind = number % len(KINDS)
    shape = rng.integers(2, 20, 3)
    axes = rng.permutation(3)[: rng.integers(1, 4)].tolist()
    takes_real = KINDS[kind] in ("rfftn", "ihfftn")
    flags = {"kind": kind, "norm": number // len(KINDS) % len(NORMS), "axes": axes}
    flags["lengths"] = rng.integers(1, 24, len(axes)).tolist() if rng.random() < 0.7 else []
    return draw(rng, shape, not takes_real and rng.random() < 0.8), flags


def call_fft(module: Any, x: Any, flags: dict[str, Any]) -> Any:
    function = getattr(module, KINDS[flags["kind"]])
    return function(x, flags["lengths"] or None, flags["axes"], NORMS[flags["norm"]])


def scipy_fft(rng: Any, number: int) -> Case:
    import scipy.fft

    x, flags = fft_arguments(rng, number)
    return Case("fft", flags, [x], call_fft(scipy.fft, x, flags))


def scipy_centred(rng: Any, number: int) -> Case:
    import scipy.fft

    x, flags = fft_arguments(rng, number % 4)
    flags |= {"lengths": [], "centering": 1 + number % 3}
    kind, axes = flags["kind"], flags["axes"]
    signal = axes if flags["centering"] & 2 else []
    spectrum = (axes[:-1] if kind > 1 else axes) if flags["centering"] & 1 else []
    before, after = (spectrum, signal) if kind % 2 else (signal, spectrum)
    y = call_fft(scipy.fft, np.fft.ifftshift(x, before) if before else x, flags)
    return Case("fft", flags, [x], np.fft.fftshift(y, after) if after else y)


def scipy_dct(rng: Any, number: int) -> Case:
    import scipy.fft

    x, flags = fft_arguments(rng, int(rng.integers(18)))
    flags |= {"kind": number % 4, "type": 1 + number // 4 % 4, "orthogonalize": rng.random() < 0.5}
    flags["lengths"] = [n + 1 for n in flags["lengths"]]
    function = getattr(scipy.fft, DCT_KINDS[flags["kind"]])
    arguments = (flags["type"], flags["lengths"] or None, flags["axes"], NORMS[flags["norm"]])
    real, imag = (
        function(part, *arguments, orthogonalize=flags["orthogonalize"])
        for part in (x.real, x.imag)
    )
    return Case("dct", flags, [x], real + 1j * imag if np.iscomplexobj(x) else real)


def scipy_filter(rng: Any, number: int) -> Case:
    import scipy.fft

    x, flags = fft_arguments(rng, 2 * (number % 2))
    prefix, axes = "" if np.iscomplexobj(x) else "r", flags["axes"]
    lengths = flags["lengths"] or [x.shape[axis] for axis in axes]
    spectrum = getattr(scipy.fft, f"{prefix}fftn")(x, lengths, axes)
    response = draw(rng, [rng.choice([1, n, n]) for n in spectrum.shape], rng.random() < 0.7)
    y = getattr(scipy.fft, f"i{prefix}fftn")(spectrum * response, lengths, axes)
    return Case("filter", flags, [x, response], y[tuple(map(slice, x.shape))])


def scipy_convolve(rng: Any, number: int) -> Case:
    import scipy.signal

    mode = number % len(MODES)
    shapes = np.sort(rng.integers(1, 20, (2, 3)), axis=0)
    shapes[:, 0] = 3
    a, b = (draw(rng, shape, rng.random() < 0.4) for shape in rng.permutation(shapes))
    correlate = number % 2 == 1
    taps = b[:, ::-1, ::-1].conj() if correlate else b
    expected = scipy.signal.fftconvolve(a, taps, MODES[mode], axes=[1, 2])
    flags = {"mode": mode, "axes": [1, 2]}
    return Case("correlate" if correlate else "convolve", flags, [a, b], expected)


def torch_adjoint(rng: Any, number: int) -> Case:
    import torch

    x, flags = fft_arguments(rng, number)
    leaf = torch.tensor(x, requires_grad=True)
    y = call_fft(torch.fft, leaf, flags)
    gradient = draw(rng, tuple(y.shape), y.is_complex())
    (expected,) = torch.autograd.grad(y, leaf, torch.tensor(gradient))
    return Case("adjoint", flags, [x, gradient], expected.resolve_conj().numpy())


def torch_stft(rng: Any, number: int) -> Case:
    import torch

    operator = ["stft", "power", "istft"][number % 3]
    n = int(rng.integers(8, 100))
    center = number % 2 == 0
    # An inverse needs the window to reach every sample.
    taps = int(rng.integers(n // 2, n + 1)) if center or operator != "istft" else n
    hop = int(rng.integers(1, taps // 2))
    onesided, edges = rng.random() < 0.5, int(rng.integers(2))
    signal, window = draw(rng, (2, 300), not onesided), rng.uniform(0.5, 1, taps)
    flags: dict[str, Any] = {"hop": hop, "fft_length": n, "center": center}
    flags |= {"onesided": onesided, "edges": edges}
    framing = (n, hop, taps, torch.tensor(window), center)
    spectra = torch.stft(
        torch.tensor(signal), *framing, ["reflect", "constant"][edges], return_complex=True
    ).numpy()
    if operator != "istft":
        frames = spectra.swapaxes(1, 2)
        expected = frames if operator == "stft" else np.abs(frames) ** 2
        return Case(operator, flags, [signal, window], expected)
    spectra = draw(rng, spectra.shape, True)
    flags["length"] = 290 if center else 310
    expected = torch.istft(
        torch.tensor(spectra), *framing, length=flags["length"], return_complex=not onesided
    ).numpy()
    return Case(operator, flags, [spectra.swapaxes(1, 2), window], expected)


PEERS: dict[str, list[Callable[[Any, int], Case]]] = {
    "scipy": [scipy_fft, scipy_centred, scipy_dct, scipy_filter, scipy_convolve],
    "torch": [torch_adjoint, torch_stft],
}


def spell(value: Any) -> str:
    return ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)


def describe(array: Any) -> str:
    return f"{'c128' if np.iscomplexobj(array) else 'f64'}:{spell(array.shape)}"


def agrees(driver: list[str], case: Case) -> bool:
    """Runs the case, and prints what is wrong, if anything."""
    command = [*driver, *(f"--{name}={spell(value)}" for name, value in case.flags.items())]
    command += [case.operator, *map(describe, case.operands)]
    values = b"".join(operand.tobytes() for operand in case.operands)
    run = subprocess.run(command, input=values, capture_output=True)
    header, _, data = run.stdout.partition(b"\n")
    if header.decode() != describe(case.expected):
        print(*command, "gave", header or run.stderr, "for", describe(case.expected))
        return False
    actual = np.frombuffer(data, case.expected.dtype)
    error = np.linalg.norm(actual - case.expected.ravel()) / np.linalg.norm(case.expected)
    if not error <= BOUND:
        print(*command, "is off by", error)
    return bool(error <= BOUND)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("driver")
    parser.add_argument("--gpu", action="store_true", help="run our side on the GPU")
    parser.add_argument("--peers", nargs="+", choices=PEERS, default=list(PEERS))
    parser.add_argument("--cases", type=int, default=90, help="of each comparison")
    args = parser.parse_args()
    driver = [args.driver, f"--gpu={args.gpu}"]
    failures = 0
    for make in (make for peer in args.peers for make in PEERS[peer]):
        cases = [make(np.random.default_rng(number), number) for number in range(args.cases)]
        with ThreadPoolExecutor() as pool:
            passed = sum(pool.map(lambda case: agrees(driver, case), cases))
        print(f"{make.__name__}: {passed} of {len(cases)} agree")
        failures += len(cases) - passed
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
