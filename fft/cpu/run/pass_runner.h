#ifndef NDFFT_FFT_CPU_RUN_PASS_RUNNER_H_
#define NDFFT_FFT_CPU_RUN_PASS_RUNNER_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "ndfft/fft/cpu/model/pass_tiling.h"
#include "ndfft/fft/cpu/run/bundle_runner.h"
#include "ndfft/fft/cpu/run/sweep_runner.h"
#include "ndfft/fft/cpu/run/tiny_pass.h"
#include "ndfft/fft/ir/memory.h"
#include "ndfft/fft/ir/pass.h"

namespace ndfft::cpu {

// Shares the items or the tiles of a pass among threads. Immutable.
class PassRunner {
 public:
  static absl::StatusOr<PassRunner> Create(const internal::Pass& pass,
                                           const PassTiling& tiling);

  // Returns ResourceExhausted if a thread cannot get its buffers.
  absl::Status Run(const internal::Addresses& addresses,
                   const internal::Strides& turn, int threads) const;

  std::optional<TinyPass> FindTinyPass() const {
    return TinyPass::Find(pass_, sweeps_);
  }

  void ListTables(TableSizes& sizes) const;
  std::string Explain() const;

 private:
  PassRunner() = default;

  absl::Status RunItems(const internal::Addresses& addresses,
                        const internal::Strides& turn, int64_t begin,
                        int64_t end, int threads) const;

  internal::Pass pass_;
  std::optional<BundleRunner> bundles_;
  std::vector<SweepRunner> sweeps_;  // Unless there are bundles.
  int64_t items_ = 1;
  double item_cycles_ = 0;
  int64_t cell_bytes_ = 0;
  int64_t buffer_bytes_ = 0;  // The most that a sweep takes.
};

}  // namespace ndfft::cpu

#endif  // NDFFT_FFT_CPU_RUN_PASS_RUNNER_H_
