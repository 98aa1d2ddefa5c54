#ifndef NDFFT_FFT_CPU_IO_SWEEP_MEMORY_H_
#define NDFFT_FFT_CPU_IO_SWEEP_MEMORY_H_

#include <cstddef>

#include "ndfft/fft/ir/pass.h"

namespace ndfft::cpu {

// The memory of a port, with its offset added.
struct PortMemory {
  std::byte* real = nullptr;
  std::byte* imag = nullptr;
};

// What a sweep reads and writes for one item.
struct SweepMemory {
  PortMemory source = {};
  PortMemory target = {};
  std::byte* weights = nullptr;  // Those of the source. Null for a table.
  std::byte* filter = nullptr;   // Likewise.
  internal::Strides item = {};
  internal::Strides next_item = {};  // Only to be prefetched.
};

}  // namespace ndfft::cpu

#endif  // NDFFT_FFT_CPU_IO_SWEEP_MEMORY_H_
