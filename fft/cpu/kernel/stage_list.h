#ifndef NDFFT_FFT_CPU_KERNEL_STAGE_LIST_H_
#define NDFFT_FFT_CPU_KERNEL_STAGE_LIST_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "ndfft/fft/cpu/kernel/kernels.h"
#include "ndfft/fft/math/tables.h"

namespace ndfft::cpu {

// The prime factors of `length` that lie above kLargestRadix, up to
// kLargestPrime, in increasing order.
absl::InlinedVector<int, 4> LargePrimes(int64_t length);

// Packs that lie a multiple of 2 KiB apart would share two sets of the cache.
inline int64_t Padded(int64_t bytes, const Kernels& kernels) {
  return bytes % 2048 == 0 ? bytes + WholeCacheLines(kernels.pack_bytes())
                           : bytes;
}

// The stages of the DFT of a column, each lane on its own. Immutable.
class StageList {
 public:
  StageList() = default;

  // With `stores`, the last stage writes a view. Otherwise it leaves the bins
  // in the buffer. With `halves`, the stages that meet a view have even
  // radices.
  static absl::StatusOr<StageList> Create(const Kernels& kernels, int64_t packs,
                                          bool stores, bool halves);

  // `buffer` has column_bytes() for each column.
  Work WorkIn(std::byte* buffer, int64_t columns, Prefetch& prefetch) const {
    const int32_t* const places = offsets_.as<int32_t>();
    return {.data = buffer,
            .extent = {packs_, columns},
            .column = column_bytes_,
            .places = places,
            .order = places + packs_ + 1,
            .prefetch = &prefetch};
  }

  // Runs all the stages but one that stores.
  void Load(const View& in, const Work& work) const {
    kernels_->radices[stages_[0].radix].first[in.format](in, work);
    if (middle_end_ > 1) RunMiddle(work);
  }

  void Store(const Work& work, const View& out) const {
    const Stage& last = stages_.back();
    kernels_->radices[last.radix].last[out.format](last, work, out);
  }

  int size() const { return static_cast<int>(stages_.size()); }
  int64_t column_bytes() const { return column_bytes_; }
  size_t bytes() const;

 private:
  absl::Status PlacePacks();
  absl::Status FillTwiddles(const internal::Roots& roots);
  absl::Status FillMatrices(const internal::Roots& roots);

  void RunMiddle(const Work& work) const;
  void RunMiddle(int begin, int end, const Work& work) const;

  const Kernels* kernels_ = nullptr;
  int64_t packs_ = 1;
  int64_t column_bytes_ = 0;
  absl::InlinedVector<Stage, 6> stages_;
  // The middle stages before `near_end_` stay within blocks of this many packs.
  int64_t block_packs_ = 1;
  int near_end_ = 1;
  int middle_end_ = 1;
  internal::HostMemory offsets_;  // Work::places, then Work::order.
  std::vector<internal::HostTable> tables_;
};

}  // namespace ndfft::cpu

#endif  // NDFFT_FFT_CPU_KERNEL_STAGE_LIST_H_
