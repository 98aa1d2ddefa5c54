#ifndef NDFFT_FFT_CPU_KERNEL_DFT_H_
#define NDFFT_FFT_CPU_KERNEL_DFT_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "ndfft/fft/cpu/kernel/fold.h"
#include "ndfft/fft/cpu/kernel/kernels.h"
#include "ndfft/fft/cpu/kernel/stage_list.h"
#include "ndfft/fft/math/tables.h"

namespace ndfft::cpu {

// The forward complex DFT of columns of packs. Immutable.
class Dft {
 public:
  // `length` has no prime factor above kLargestPrime, and a column takes less
  // than 1 GiB. `fold` is for lanes along a line. Only with `halves`, which
  // needs TakesHalves, may a view have a second half of its own.
  static absl::StatusOr<Dft> Create(const Kernels& kernels, Lanes lanes,
                                    int64_t length, Fold fold, bool halves);

  // `in` and `out` may be the same memory. Columns must not overlap, unless
  // there are two. `buffer` is aligned to a cache line.
  void Run(const View& in, int64_t columns, std::byte* buffer, const View& out,
           Prefetch& prefetch) const {
    if (within_ != nullptr) {
      return RunTurned(in, columns, buffer, out, prefetch);
    }
    if (fold_.lines > 1) return RunShared(in, columns, buffer, out, prefetch);
    const Work work = WorkIn(buffer, columns, prefetch);
    // Two columns across may overlap, so both must be loaded before either is
    // stored.
    if (lanes_ == Lanes::kAcross && columns == 2) {
      RunStages(in, work, out);
    } else {
      RunColumns(in, work, out);
    }
  }

  // How often a pack is likely to pass through a kernel.
  int visits() const;
  int64_t length() const { return length_; }

  int64_t BufferBytes(int64_t columns) const;
  size_t bytes() const;

 private:
  // Evenly spaced columns, for one call. Their lanes start at line `first`.
  struct Group {
    int64_t column;
    int64_t columns;
    int64_t first;
  };

  struct Turning {
    std::vector<Group> down;  // For the DFT down the rows.
    std::vector<Group> within;
    int64_t column_bytes = 0;  // Of the turned line.
    // Where the buffer has it, and a copy of a line whose rows are narrow.
    int64_t turned = 0;
    int64_t copy = 0;
  };

  Dft() = default;

  absl::Status AddCross(const internal::Roots& roots);
  absl::Status AddMatrix(const internal::Roots& roots);
  absl::Status AddTurn(const internal::Roots& roots, bool halves);
  std::vector<Group> ListGroups(int64_t lines, int64_t column_bytes) const;

  bool is_matrix() const { return lanes_ == Lanes::kAlong && rows_ == 1; }

  Work WorkIn(std::byte* buffer, int64_t columns, Prefetch& prefetch) const {
    Work work = stages_.WorkIn(buffer, columns, prefetch);
    work.table = table_.data();
    if (is_matrix()) work.extent.packs = length_;
    return work;
  }

  void RunColumns(const View& in, const Work& work, const View& out) const {
    const WholeDft whole = whole_[in.format];
    if (whole != nullptr &&
        (in.format == out.format || lanes_ == Lanes::kAcross || is_matrix())) {
      whole(in, work, out);
    } else {
      RunStages(in, work, out);
    }
  }

  void RunStages(const View& in, const Work& work, const View& out) const;
  void RunShared(const View& in, int64_t lines, std::byte* buffer,
                 const View& out, Prefetch& prefetch) const;
  void RunTurned(const View& in, int64_t lines, std::byte* buffer,
                 const View& out, Prefetch& prefetch) const;
  void TurnLine(const View& in, int64_t line, std::byte* buffer,
                Prefetch& prefetch) const;
  void FinishLine(std::byte* buffer, const View& out, int64_t line,
                  Prefetch& prefetch) const;
  View WithRoomAfter(const View& in, int64_t line, std::byte* copy) const;
  View Turned(std::byte* buffer, int64_t offset) const;
  int64_t PointBytes(const View& lines) const;

  const Kernels* kernels_ = nullptr;
  Lanes lanes_ = Lanes::kAcross;
  int64_t length_ = 1;
  Fold fold_;
  int64_t rows_ = 1;  // The packs of a column.
  StageList stages_;  // Down the rows.
  ByFormat<WholeDft> whole_;
  // The twiddles of the cross stage or the turn, or else the matrix.
  internal::HostTable table_;

  // Only for a line that is turned.
  std::unique_ptr<const Dft> within_;
  Turning turning_;
};

}  // namespace ndfft::cpu

#endif  // NDFFT_FFT_CPU_KERNEL_DFT_H_
