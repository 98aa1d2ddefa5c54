#!/usr/bin/env python3
"""Runs unchanged code of torchaudio and transformers with and without ndfft.torch.enabled().

Prints milliseconds per call, the results' relative L2 difference, and the calls that ndfft ran.
"""

import argparse
import contextlib
import time
from collections.abc import Callable
from typing import Any

import ndfft.torch
import torch
import torchaudio
import transformers

Job = Callable[[], Any]


def jobs(device: str) -> dict[str, Job]:
    batch = 32 if device == "cuda" else 2
    clips = torch.randn(batch, 160_000, device=device)
    mel = torchaudio.transforms.MelSpectrogram(n_fft=400, hop_length=160, n_mels=80).to(device)
    power = torchaudio.transforms.Spectrogram(1024).to(device)(clips)
    griffin_lim = torchaudio.transforms.GriffinLim(1024, rand_init=False).to(device)
    whisper, audio = transformers.WhisperFeatureExtractor(), list(clips.cpu().numpy())
    fnet = transformers.FNetModel(transformers.FNetConfig(num_hidden_layers=4)).to(device).eval()
    tokens = torch.randint(32_000, (batch, 512), device=device)
    ragged = [clips[0, :length] for length in torch.randint(16_000, 160_000, (200,)).tolist()]
    return {
        # First, so that nothing is warm.
        "200 ragged clips": lambda: torch.cat([mel(clip) for clip in ragged], -1),
        "mel spectrogram": lambda: mel(clips),
        "Griffin-Lim": lambda: griffin_lim(power),
        "Whisper features": lambda: whisper(
            audio, sampling_rate=16_000, return_tensors="pt", device=device
        )["input_features"],
        "FNet": lambda: fnet(tokens).last_hidden_state,
    }


def measure(job: Job, context: Any, repeats: int) -> tuple[Any, list[float]]:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        with context:
            result = job()
        if result.is_cuda:
            torch.cuda.synchronize()
        times.append((time.perf_counter() - start) * 1e3)
    return result, times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cuda" if torch.cuda.is_available() else "cpu")
    parser.add_argument("--repeats", type=int, default=5)
    args = parser.parse_args()

    torch.manual_seed(0)
    torch.set_grad_enabled(False)
    for name, job in jobs(args.device).items():
        expected, theirs = measure(job, contextlib.nullcontext(), args.repeats)
        before = ndfft.cache_stats()
        actual, ours = measure(job, ndfft.torch.enabled(), args.repeats)
        after = ndfft.cache_stats()
        calls = (after.hits + after.misses - before.hits - before.misses) // args.repeats
        print(
            f"{name:18} best {min(theirs):7.2f} -> {min(ours):7.2f}  "
            f"first {theirs[0]:7.1f} -> {ours[0]:7.1f}  "
            f"difference {(actual - expected).norm() / expected.norm():.1e}  {calls} calls, "
            f"{after.kernels_compiled - before.kernels_compiled} kernels compiled",
            flush=True,
        )


if __name__ == "__main__":
    main()
