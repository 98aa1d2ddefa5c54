// What a kernel is specialised for at a port, and what that costs.

#ifndef NDFFT_FFT_CUDA_MODEL_PORT_CLASS_H_
#define NDFFT_FFT_CUDA_MODEL_PORT_CLASS_H_

#include <cstdint>

#include "ndfft/fft/cuda/kernel/port_config.h"
#include "ndfft/fft/ir/port.h"

namespace ndfft::gpu {

// How the threads of a sweep come to a port.
struct Approach {
  int64_t points = 1;
  Space space = Space::kGlobal;
  bool stores = false;
  bool across = false;
  bool packed = false;   // Whether they take real points in pairs.
  bool on_pairs = true;  // Whether every line starts on a pair of elements.
};

PortConfig Classify(const internal::Port& port, const Approach& approach);

// The same for weights. `packed` says that the points are real.
PortConfig ClassifyWeights(const internal::Port& weights, int64_t points,
                           bool packed);

PortConfig ClassifyFilter(const internal::Port& filter, int64_t bins);

// Per access.
int PortInstructions(const PortConfig& port);

}  // namespace ndfft::gpu

#endif  // NDFFT_FFT_CUDA_MODEL_PORT_CLASS_H_
