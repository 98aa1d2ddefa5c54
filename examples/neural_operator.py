#!/usr/bin/env python3
"""Trains a small Fourier neural operator, which learns to solve Poisson's equation on a torus.

Draws a source, the true solution, the prediction and its error side by side. Then it times a
training step on ndfft and on torch.fft. Needs PyTorch, tqdm and Pillow.
"""

import argparse
import time
from collections.abc import Callable
from pathlib import Path

import ndfft.torch
import torch
import tqdm
from PIL import Image
from torch import Tensor, nn

MODES = (16, 9)  # Frequencies -8 to 7 down the rows, and 0 to 8 along them.

Mix = Callable[[Tensor], Tensor]


def on_modes_with_ndfft(x: Tensor, mix: Mix) -> Tensor:
    """The other frequencies are never stored, forward or backward."""
    kept = ndfft.torch.rfft2(x, modes=MODES)
    return ndfft.torch.irfft2(mix(kept), x.shape[-2:], modes=MODES)


def on_modes_with_torch(x: Tensor, mix: Mix) -> Tensor:
    half, columns = MODES[0] // 2, MODES[1]
    spectrum = torch.fft.rfft2(x)
    mixed = mix(torch.cat([spectrum[..., :half, :columns], spectrum[..., -half:, :columns]], -2))
    padded = torch.zeros_like(spectrum)
    padded[..., :half, :columns], padded[..., -half:, :columns] = mixed.chunk(2, -2)
    return torch.fft.irfft2(padded, x.shape[-2:])


class NeuralOperator(nn.Module):
    def __init__(self, width: int, depth: int = 3) -> None:
        super().__init__()
        self.on_modes = on_modes_with_ndfft
        self.lift, self.project = nn.Conv2d(1, width, 1), nn.Conv2d(width, 1, 1)
        self.pointwise = nn.ModuleList(nn.Conv2d(width, width, 1) for _ in range(depth))
        self.spectral = nn.ParameterList(
            torch.randn(width, width, *MODES, dtype=torch.complex64) / width for _ in range(depth)
        )

    def forward(self, x: Tensor) -> Tensor:
        x = self.lift(x)
        for pointwise, weights in zip(self.pointwise, self.spectral, strict=True):
            mixed = self.on_modes(x, lambda z, w=weights: torch.einsum("bixy,ioxy->boxy", z, w))  # type: ignore[misc]
            x = nn.functional.gelu(mixed + pointwise(x))
        return self.project(x)


def make_problems(count: int, size: int, device: str) -> tuple[Tensor, Tensor]:
    """Returns smooth random sources f, and the solutions u of -laplacian(u) = f, each scaled."""
    rows = torch.fft.fftfreq(size, 1 / size, device=device)[:, None]
    squares = (rows**2 + torch.fft.rfftfreq(size, 1 / size, device=device) ** 2)[None, None]
    noise = torch.randn(count, 1, size, size, device=device)
    sources = ndfft.torch.spectral_filter(
        noise, torch.exp(-squares / 18) * (squares > 0), dim=(2, 3)
    )
    solutions = ndfft.torch.spectral_filter(sources, 1 / squares.clamp(min=1), dim=(2, 3))
    return sources / sources.std(), solutions / solutions.std()


def relative_error(actual: Tensor, expected: Tensor) -> Tensor:
    return (actual - expected).norm() / expected.norm()


def draw(fields: list[Tensor], path: Path) -> None:
    """Red is positive and blue negative, on one scale."""
    values = torch.cat([nn.functional.pad(field.squeeze(), (0, 2)) for field in fields], 1).cpu()
    values = (values / values.abs().max())[:, :-2]
    colors = 1 - torch.stack([(-values).relu(), values.abs(), values.relu()], -1)
    picture = Image.fromarray((colors * 255).byte().numpy())
    picture.resize((256 * picture.width // picture.height, 256)).save(path)


def step_milliseconds(step: Callable[[], float]) -> float:
    times = []
    for _ in range(10):
        start = time.perf_counter()
        step()  # It reads the loss, and so waits for the device.
        times.append((time.perf_counter() - start) * 1e3)
    return min(times)


def main() -> None:
    gpu = torch.cuda.is_available()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cuda" if gpu else "cpu")
    parser.add_argument("--size", type=int, default=256 if gpu else 64, help="at least 16")
    parser.add_argument("--width", type=int, default=32 if gpu else 8, help="channels")
    parser.add_argument("--steps", type=int, default=300)
    parser.add_argument("--output", type=Path, default=Path("neural_operator.png"))
    args = parser.parse_args()
    if args.size < MODES[0] or args.width < 1 or args.steps < 1:
        parser.error("--size must be at least 16, and --width and --steps at least 1")

    torch.manual_seed(0)
    batch = 16
    sources, solutions = make_problems(17 * batch, args.size, args.device)  # One batch is held out.
    model = NeuralOperator(args.width).to(args.device)
    optimizer = torch.optim.Adam(model.parameters(), 0.02)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimizer, args.steps)

    def step() -> float:
        chosen = torch.randint(batch, len(sources), (batch,), device=args.device)
        loss = relative_error(model(sources[chosen]), solutions[chosen])
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        return float(loss.item())

    for _ in (progress := tqdm.trange(args.steps, desc="training")):
        progress.set_postfix(error=f"{step():.3f}", refresh=False)
        schedule.step()

    with torch.no_grad():
        predicted = model(sources[:batch])
    draw([sources[0], solutions[0], predicted[0], predicted[0] - solutions[0]], args.output)
    print(f"Error on unseen sources: {relative_error(predicted, solutions[:batch]):.1%}")
    print(f"Drew a source, its solution, the prediction and the error in {args.output}")

    ours = step_milliseconds(step)
    model.on_modes = on_modes_with_torch
    print(f"A step takes {ours:.2f} ms on ndfft, and {step_milliseconds(step):.2f} ms on torch.fft")


if __name__ == "__main__":
    main()
