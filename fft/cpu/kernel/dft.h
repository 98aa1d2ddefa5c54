#ifndef NDFFT_FFT_CPU_KERNEL_DFT_H_
#define NDFFT_FFT_CPU_KERNEL_DFT_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/status/statusor.h"
#include "ndfft/fft/cpu/kernel/kernels.h"
#include "ndfft/fft/math/tables.h"

namespace ndfft::cpu {

// The forward complex DFT of columns of packs. Immutable.
class Dft {
 public:
  // How many lanes a line of `length` points can use along itself, or 0. With
  // fewer than all, the DFT reads up to a pack past the end of each line.
  static int LanesAlong(const Kernels& kernels, int64_t length);

  // The prime factors of `length` that lie above kLargestRadix, up to
  // kLargestPrime, in increasing order.
  static absl::InlinedVector<int, 4> LargePrimes(int64_t length);

  // `length` has no prime factor above kLargestPrime, and a column takes less
  // than 1 GiB.
  static absl::StatusOr<Dft> Create(const Kernels& kernels, Lanes lanes,
                                    int64_t length);

  // `in` and `out` may be the same memory. Columns must not overlap, unless
  // there are two. `buffer` is aligned to a cache line and has column_bytes()
  // for each column.
  void Run(const View& in, int64_t columns, std::byte* buffer, const View& out,
           Prefetch& prefetch) const;

  // How often a pack is likely to pass through a kernel.
  int visits() const {
    return whole_[Format::kInterleaved] != nullptr
               ? 1
               : static_cast<int>(stages_.size());
  }
  int64_t length() const { return length_; }

  int64_t column_bytes() const { return column_bytes_; }
  size_t bytes() const;

 private:
  Dft() = default;

  absl::Status AddStages();
  absl::Status PlacePacks();
  absl::Status FillTwiddles(const internal::Roots& roots);
  absl::Status FillMatrices(const internal::Roots& roots);

  void RunStages(const View& in, int64_t columns, std::byte* buffer,
                 const View& out, Prefetch& prefetch) const;

  const Kernels* kernels_ = nullptr;
  Lanes lanes_ = Lanes::kAcross;
  int64_t length_ = 1;
  int64_t packs_ = 1;
  int pack_points_ = 1;  // The neighbouring points that a pack is used for.
  int64_t column_bytes_ = 0;
  absl::InlinedVector<Stage, 6> stages_;  // At least two, but none for rows.
  internal::HostMemory offsets_;          // Work::places, then Work::order.
  ByFormat<WholeDft> whole_;
  const void* cross_twiddles_ = nullptr;
  std::vector<internal::HostTable> tables_;
};

}  // namespace ndfft::cpu

#endif  // NDFFT_FFT_CPU_KERNEL_DFT_H_
