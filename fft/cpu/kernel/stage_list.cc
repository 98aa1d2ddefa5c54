#include "ndfft/fft/cpu/kernel/stage_list.h"

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "absl/container/inlined_vector.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "ndfft/fft/cpu/kernel/kernels.h"
#include "ndfft/fft/math/tables.h"
#include "ndfft/runtime/status_macros.h"

namespace ndfft::cpu {
namespace {

using internal::HostMemory;
using internal::HostTable;
using internal::Roots;

// What the first cache holds beside twiddles.
constexpr int64_t kBlockBytes = 20 << 10;

// The time that a stage takes for each pack, by radix, in about cycles. Large
// butterflies spill unless the processor has 32 registers, as wide ones do.
double StageCost(const Kernels& kernels, int radix) {
  constexpr double kNarrow[kLargestRadix + 1] = {
      0, 0, 2.9, 3.6, 3.5, 5.1, 4.7, 7.3, 5.5, 8, 7, 12.4, 7.5, 15, 0, 0, 9.1};
  constexpr double kWide[kLargestRadix + 1] = {
      0, 0, 3, 4.3, 4, 6.5, 6, 8.5, 6.3, 8.3, 8.3, 13, 8, 15, 0, 0, 8.8};
  constexpr double kTrip = 1;  // Through the second cache.
  return kTrip + (kernels.vector_bytes() > 32 ? kWide : kNarrow)[radix];
}

struct Radices {
  absl::InlinedVector<int, 6> list;
  double cost = 0;
};

// The cheapest radices whose product is n. The first `evens` are even, and none
// of the others is above `largest`.
Radices ChooseRadices(const Kernels& kernels, int64_t n, int largest,
                      int evens = 0) {
  if (n == 1 && evens == 0) return {};
  Radices best = {.list = {}, .cost = HUGE_VAL};
  for (int radix = largest; radix > 1; radix -= evens > 0 ? 2 : 1) {
    if (n % radix != 0 || kernels.radices[radix].middle == nullptr) continue;
    Radices rest = evens > 0
                       ? ChooseRadices(kernels, n / radix, largest, evens - 1)
                       : ChooseRadices(kernels, n / radix, radix);
    rest.cost += StageCost(kernels, radix);
    rest.list.insert(rest.list.begin(), radix);
    if (rest.cost < best.cost) best = std::move(rest);
  }
  return best;
}

// The radix of each stage. A large prime's can neither load nor store.
absl::InlinedVector<int, 6> ListRadices(const Kernels& kernels, int64_t packs,
                                        bool stores, bool halves) {
  const auto primes = LargePrimes(packs);
  for (const int prime : primes) packs /= prime;
  const int evens = !halves ? 0 : stores ? 2 : 1;
  auto radices = ChooseRadices(kernels, packs, kLargestRadix, evens).list;
  if (evens == 2) std::swap(radices[1], radices.back());
  if (stores && radices.size() == 1) {
    // There are two stages anyway, so both may as well do some work.
    const Radices two = ChooseRadices(kernels, packs, radices[0] - 1);
    if (!two.list.empty()) radices = two.list;
  }
  if (radices.empty()) radices.push_back(1);
  if (stores && radices.size() == 1) radices.push_back(1);
  radices.insert(radices.begin() + 1, primes.begin(), primes.end());
  return radices;
}

}  // namespace

absl::InlinedVector<int, 4> LargePrimes(int64_t length) {
  absl::InlinedVector<int, 4> primes;
  for (int p = 2; p <= kLargestPrime && length > 1; ++p) {
    for (; length % p == 0; length /= p) {
      if (p > kLargestRadix) primes.push_back(p);
    }
  }
  return primes;
}

absl::StatusOr<StageList> StageList::Create(const Kernels& kernels,
                                            int64_t packs, bool stores,
                                            bool halves) {
  StageList list;
  list.kernels_ = &kernels;
  list.packs_ = packs;
  const auto radices = ListRadices(kernels, packs, stores, halves);
  list.middle_end_ = static_cast<int>(radices.size()) - (stores ? 1 : 0);
  int64_t span = 1;
  for (const int radix : radices) {
    list.stages_.push_back({.radix = radix, .span = span});
    span *= radix;
    if (span * kernels.pack_bytes() <= kBlockBytes &&
        list.size() <= list.middle_end_) {
      list.block_packs_ = span;
      list.near_end_ = list.size();
    }
  }
  if (list.near_end_ == 2) list.near_end_ = 1;  // One stage gains nothing.
  NDFFT_RETURN_IF_ERROR(list.PlacePacks());
  NDFFT_ASSIGN_OR_RETURN(const Roots roots, Roots::Create(packs));
  NDFFT_RETURN_IF_ERROR(list.FillTwiddles(roots));
  NDFFT_RETURN_IF_ERROR(list.FillMatrices(roots));
  return list;
}

// A column is an array with one padded dimension for each stage. The first
// stage stores each butterfly where its index, with the digits reversed, says.
absl::Status StageList::PlacePacks() {
  const int64_t butterflies = packs_ / stages_[0].radix;
  NDFFT_ASSIGN_OR_RETURN(
      offsets_,
      HostMemory::Allocate((packs_ + 1 + butterflies) * sizeof(int32_t)));
  int32_t* const places = offsets_.as<int32_t>();
  int32_t* const order = places + packs_ + 1;
  const size_t count = stages_.size();

  places[0] = order[0] = 0;
  int64_t pitch = kernels_->pack_bytes();
  for (size_t i = 0; i < count; ++i) {
    const int radix = stages_[i].radix;
    const int64_t span = stages_[i].span;
    for (int64_t j = span; j < span * radix; ++j) {
      places[j] = static_cast<int32_t>(places[j - span] + pitch);
    }
    pitch = Padded(pitch * radix, *kernels_);
  }
  places[packs_] = static_cast<int32_t>(pitch);
  column_bytes_ = pitch;

  int64_t done = 1;
  for (size_t i = count - 1; i > 0; --i) {
    for (int64_t j = done; j < done * stages_[i].radix; ++j) {
      order[j] = order[j - done] + places[stages_[i].span];
    }
    done *= stages_[i].radix;
  }
  return absl::OkStatus();
}

absl::Status StageList::FillTwiddles(const Roots& roots) {
  for (size_t i = 1; i < stages_.size(); ++i) {
    auto& [radix, span, twiddles, matrix] = stages_[i];
    const int64_t step = packs_ / (span * radix);
    NDFFT_ASSIGN_OR_RETURN(
        HostTable table,
        HostTable::Allocate(span * (radix - 1), kernels_->precision));
    for (int64_t j = 0; j < span; ++j) {
      for (int input = 1; input < radix; ++input) {
        table.Set(j * (radix - 1) + input - 1, roots(j * input * step));
      }
    }
    twiddles = table.data();
    tables_.push_back(std::move(table));
  }
  return absl::OkStatus();
}

absl::Status StageList::FillMatrices(const Roots& roots) {
  for (Stage& stage : stages_) {
    const int prime = stage.radix;
    if (prime <= kLargestRadix) continue;
    internal::Complex<double> circle[kLargestPrime];
    for (int i = 0; i < prime; ++i) circle[i] = roots(packs_ / prime * i);
    const int64_t half = prime / 2;
    NDFFT_ASSIGN_OR_RETURN(
        HostTable table,
        HostTable::Allocate((half + kMatrixGroup) * half, kernels_->precision));
    int64_t size = 0;
    for (int first = 1; first <= half; first += kMatrixGroup) {
      for (int j = 1; j <= half; ++j) {
        for (int k = first; k < first + kMatrixGroup; ++k) {
          table.Set(size++, circle[j * k % prime]);
        }
      }
    }
    stage.matrix = table.data();
    tables_.push_back(std::move(table));
  }
  return absl::OkStatus();
}

void StageList::RunMiddle(const Work& work) const {
  Work part = WorkIn(work.data, 1, *work.prefetch);
  for (int64_t c = 0; c < work.extent.columns; ++c) {
    std::byte* const column = work.data + c * column_bytes_;
    part.extent.packs = block_packs_;
    for (int64_t first = 0; first < packs_ && near_end_ > 1;
         first += block_packs_) {
      part.data = column + work.places[first];
      RunMiddle(1, near_end_, part);
    }
    part.data = column;
    part.extent.packs = packs_;
    RunMiddle(near_end_, middle_end_, part);
  }
}

void StageList::RunMiddle(int begin, int end, const Work& work) const {
  for (int i = begin; i < end; ++i) {
    const Stage& stage = stages_[i];
    (stage.radix > kLargestRadix
         ? kernels_->prime
         : kernels_->radices[stage.radix].middle)(stage, work);
  }
}

size_t StageList::bytes() const {
  size_t bytes = offsets_.bytes();
  for (const HostTable& table : tables_) bytes += table.bytes();
  return bytes;
}

}  // namespace ndfft::cpu
