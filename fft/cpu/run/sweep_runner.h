#ifndef NDFFT_FFT_CPU_RUN_SWEEP_RUNNER_H_
#define NDFFT_FFT_CPU_RUN_SWEEP_RUNNER_H_

#include <cstddef>
#include <cstdint>
#include <optional>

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

// Runs a sweep tile by tile. A tile's result does not depend on which others
// run with it. Immutable.
class SweepRunner {
 public:
  // `far` says which ends are worth prefetching.
  static absl::StatusOr<SweepRunner> Create(const internal::Sweep& sweep,
                                            const Tiling& tiling,
                                            Lookahead::Far far);

  // Runs tiles `begin` to `end` - 1. `buffers` has buffer_bytes(), and is
  // aligned to a cache line.
  void Run(const SweepMemory& memory, int64_t begin, int64_t end,
           std::byte* buffers) const;

  // The same work, if it is one plain tile that needs no copies.
  std::optional<DftCall> AsOneCall() const;

  const internal::Sweep& sweep() const { return sweep_; }
  const Tiling& tiling() const { return tiling_; }
  int64_t buffer_bytes() const { return buffer_bytes_; }
  void ListTables(TableSizes& sizes) const;

 private:
  // Something that a tile's packs are multiplied by.
  struct Factor {
    Transfer transfer;
    Table table;
    bool conjugate = false;
    bool real = false;
  };

  struct Workspace {
    std::byte* main;
    std::byte* factor;
    std::byte* work;  // For the DFT.
    Prefetch* prefetch;
  };

  SweepRunner(const internal::Sweep& sweep, const Ends& ends,
              const Tiling& tiling, LineDft dft, bool uncached);

  absl::Status AddFactors();
  absl::Status AddTwiddles();
  double Visits() const;
  absl::StatusOr<Factor> FactorOf(const internal::Port& factor, int64_t points,
                                  bool real = false) const;
  absl::StatusOr<Factor> ChirpFactor(const internal::Port& port,
                                     int64_t points) const;

  void RunTile(const SweepMemory& memory, const Tile& tile,
               const Workspace& space) const;
  View Load(const SweepMemory& memory, const Tile& tile,
            const Workspace& space) const;
  View Filter(const View& x, const Factor& filter, const SweepMemory& memory,
              const Tile& tile, const Workspace& space) const;
  void Transform(const LineDft& dft, const View& x, const Tile& tile,
                 const Workspace& space, const View& out) const;
  void WeighTarget(const SweepMemory& memory, const Tile& tile,
                   const Workspace& space) const;
  void Twiddle(const View& x, const Tile& tile, const View& out,
               Prefetch& prefetch) const;
  void Multiply(const View& x, const Factor& factor, const Tile& tile,
                std::byte* memory, const Workspace& space,
                const View& out) const;

  internal::Sweep sweep_;
  Tiling tiling_;
  Transfer source_;
  Transfer target_;
  LineDft dft_;
  LineDft back_;  // After a filter.
  View split_;
  int64_t pitch_;  // Of the first two buffers.
  int64_t buffer_bytes_;
  std::optional<Factor> source_chirp_;
  std::optional<Factor> source_weights_;
  std::optional<Factor> filter_;
  std::optional<Factor> target_weights_;
  std::optional<Factor> target_chirp_;

  Lookahead lookahead_;

  Table twiddle_roots_;
  Table lane_twiddles_;
};

}  // namespace ndfft::cpu

#endif  // NDFFT_FFT_CPU_RUN_SWEEP_RUNNER_H_
