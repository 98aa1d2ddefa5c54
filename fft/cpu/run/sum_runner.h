#ifndef NDFFT_FFT_CPU_RUN_SUM_RUNNER_H_
#define NDFFT_FFT_CPU_RUN_SUM_RUNNER_H_

#include <cstdint>

#include "absl/status/status.h"
#include "ndfft/fft/cpu/kernel/kernels.h"
#include "ndfft/fft/ir/memory.h"
#include "ndfft/fft/ir/sum.h"

namespace ndfft::cpu {

// Shares the points of a sum among threads, in tiles along its first loop.
// Immutable.
class SumRunner {
 public:
  // `kernels` are in the sum's precision.
  SumRunner(const Kernels& kernels, internal::Sum sum);

  // Returns ResourceExhausted if a thread cannot get its buffers.
  absl::Status Run(const internal::Addresses& addresses,
                   const internal::Strides& turn, int threads) const;

 private:
  const Kernels* kernels_;
  internal::Sum sum_;
  internal::Loops tiles_;
  double cycles_;
};

}  // namespace ndfft::cpu

#endif  // NDFFT_FFT_CPU_RUN_SUM_RUNNER_H_
