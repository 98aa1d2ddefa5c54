#ifndef NDFFT_FFT_CPU_RUN_TINY_PASS_H_
#define NDFFT_FFT_CPU_RUN_TINY_PASS_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "absl/types/span.h"
#include "ndfft/fft/cpu/run/line_dft.h"
#include "ndfft/fft/cpu/run/sweep_runner.h"
#include "ndfft/fft/ir/pass.h"

namespace ndfft::cpu {

// A pass from input to output in which each sweep is a single call of its DFT.
// That may take less time than finding tiles, threads and buffers would, so
// this runs the same calls at once, on the stack. Immutable.
class TinyPass {
 public:
  // `sweeps` are those of `pass`. Returns nothing for any other kind of pass.
  static std::optional<TinyPass> Find(const internal::Pass& pass,
                                      absl::Span<const SweepRunner> sweeps);

  void Run(const void* input, void* output) const;

 private:
  TinyPass() = default;

  std::vector<DftCall> calls_;
};

}  // namespace ndfft::cpu

#endif  // NDFFT_FFT_CPU_RUN_TINY_PASS_H_
