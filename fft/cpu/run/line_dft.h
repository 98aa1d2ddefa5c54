#ifndef NDFFT_FFT_CPU_RUN_LINE_DFT_H_
#define NDFFT_FFT_CPU_RUN_LINE_DFT_H_

#include <cstddef>
#include <cstdint>
#include <memory>

#include "absl/status/statusor.h"
#include "ndfft/fft/cpu/kernel/dft.h"
#include "ndfft/fft/cpu/kernel/kernels.h"
#include "ndfft/fft/cpu/model/ends.h"
#include "ndfft/fft/cpu/run/shared_tables.h"
#include "ndfft/fft/ir/pass.h"

namespace ndfft::cpu {

// The DFT of a sweep's lines, complex or real, from one view to another. The
// views hold the values of the sweep's ends, in their orders. Immutable.
class LineDft {
 public:
  static absl::StatusOr<LineDft> Create(const Kernels& kernels, Lanes lanes,
                                        const internal::Sweep& sweep,
                                        const Ends& ends, Fold fold = {});

  // As Dft::Run.
  void Run(const View& in, int64_t columns, std::byte* buffer, const View& out,
           Prefetch& prefetch) const {
    if (is_bare_) return dft_->Run(in, columns, buffer, out, prefetch);
    if (is_natural_) return RunSteps(in, columns, buffer, out, prefetch);
    RunSteps(Arranged(in, source_order_, /*stores=*/false), columns, buffer,
             Arranged(out, target_order_, /*stores=*/true), prefetch);
  }

  // The one that follows this after a filter.
  LineDft WayBack() const;

  int visits() const {
    return dft_->visits() + (before_.table ? 1 : 0) + (after_.table ? 1 : 0);
  }
  int64_t BufferBytes(int64_t columns) const {
    return PairsBytes(columns) + dft_->BufferBytes(columns);
  }
  void ListTables(TableSizes& sizes) const;

 private:
  // Between one end and the packed points. It has no table if it is not needed.
  struct Step {
    Pairings pairings = {};
    Table table = nullptr;
    double scale = 1;  // What makes up for a doubling, if it comes last.
  };

  LineDft() = default;

  static absl::StatusOr<Step> StepAt(const Kernels& kernels, Lanes lanes,
                                     const internal::Sweep& sweep,
                                     const End& end);

  int64_t PairsBytes(int64_t columns) const {
    return WholeCacheLines(columns * pairs_.column);
  }

  // The view in which the kernels find the points of `values`.
  View Arranged(const View& values, Order order, bool stores) const;

  void RunSteps(const View& in, int64_t columns, std::byte* buffer,
                const View& out, Prefetch& prefetch) const;

  std::shared_ptr<const Dft> dft_;
  Step before_;
  Step after_;
  View pairs_;  // The packed points, in the buffer.
  Order source_order_;
  Order target_order_;
  int pack_shift_ = 0;      // The logarithm of a line's points in a pack.
  bool is_natural_ = true;  // At both ends.
  bool is_bare_ = true;     // That, with no steps.
};

// A DFT with all its arguments but the addresses.
struct DftCall {
  void Run(std::byte* from, std::byte* to, std::byte* buffer,
           Prefetch& prefetch) const {
    dft.Run(in.At(from), columns, buffer, out.At(to), prefetch);
  }

  LineDft dft;
  View in;
  View out;
  int64_t columns;
};

}  // namespace ndfft::cpu

#endif  // NDFFT_FFT_CPU_RUN_LINE_DFT_H_
