// The numbers of a program, as arguments of kernels.

#ifndef NDFFT_FFT_CUDA_SPELLING_H_
#define NDFFT_FFT_CUDA_SPELLING_H_

#include <cstdint>

#include "ndfft/fft/cuda/kernel/arguments.h"
#include "ndfft/fft/cuda/kernel/port_config.h"
#include "ndfft/fft/ir/loops.h"
#include "ndfft/fft/ir/pass.h"
#include "ndfft/fft/ir/port.h"

namespace ndfft::gpu {

// Narrow indices stay below this, which leaves room for a last, partial tile.
inline constexpr double kNarrowIndices = 0x1p31 - 0x1p24;

inline Scalar Both(double value) { return {value, static_cast<float>(value)}; }

LoopArguments Spell(const internal::Loop& loop);

// Its table is left null.
PortArguments Spell(const internal::Port& port);

// How far `loops` move the offset for `role`.
double SpanOf(const internal::Loops& loops, int64_t internal::Strides::* role);

// Whether an offset or a position of `sweep` may need more than 32 bits.
bool NeedsWideIndices(const internal::Sweep& sweep,
                      const internal::Loops& outer);

}  // namespace ndfft::gpu

#endif  // NDFFT_FFT_CUDA_SPELLING_H_
