#ifndef NDFFT_FFT_CPU_RUN_BUNDLE_RUNNER_H_
#define NDFFT_FFT_CPU_RUN_BUNDLE_RUNNER_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "ndfft/fft/cpu/io/lookahead.h"
#include "ndfft/fft/cpu/io/sweep_memory.h"
#include "ndfft/fft/cpu/io/transfer.h"
#include "ndfft/fft/cpu/kernel/kernels.h"
#include "ndfft/fft/cpu/model/tiling.h"
#include "ndfft/fft/cpu/run/line_dft.h"
#include "ndfft/fft/cpu/run/shared_tables.h"
#include "ndfft/fft/ir/pass.h"

namespace ndfft::cpu {

// Runs a whole pass in bundles (see pass_tiling.h), as SweepRunner does a
// sweep. Immutable.
class BundleRunner {
 public:
  // `tiling` is PassTiling::bundles.
  static absl::StatusOr<BundleRunner> Create(const internal::Pass& pass,
                                             const Tiling& tiling,
                                             Lookahead::Far far);

  void Run(const SweepMemory& memory, int64_t begin, int64_t end,
           std::byte* buffers) const;

  const Tiling& tiling() const { return tiling_; }
  int64_t buffer_bytes() const { return 2 * pitch_ + work_bytes_; }
  void ListTables(TableSizes& sizes) const;

 private:
  // Some lines of a sweep, and where the first lies from a bundle's start.
  struct Group {
    DftCall call;
    int64_t source;
    int64_t target;
  };

  BundleRunner(const Ends& items, const Tiling& tiling);

  // Lists the groups of a sweep between the buffers at these offsets.
  absl::Status AddSweep(const internal::Sweep& sweep, int64_t source,
                        int64_t target);

  Tiling tiling_;
  Transfer source_;
  Transfer target_;
  int64_t pitch_;  // Of the two buffers.
  int64_t work_bytes_ = 0;
  int64_t result_ = 0;  // The offset of the one that the last sweep fills.
  int visits_ = 0;      // As Lookahead counts them.
  std::vector<Group> groups_;
  Lookahead lookahead_;
};

}  // namespace ndfft::cpu

#endif  // NDFFT_FFT_CPU_RUN_BUNDLE_RUNNER_H_
