#include "ndfft/fft/cpu/kernel/dft.h"

#include <algorithm>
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

// The cheapest radices, none above `largest`, whose product is n.
Radices ChooseRadices(const Kernels& kernels, int64_t n, int largest) {
  if (n == 1) return {};
  Radices best = {.list = {}, .cost = HUGE_VAL};
  for (int radix = largest; radix > 1; --radix) {
    if (n % radix != 0 || kernels.radices[radix].middle == nullptr) continue;
    Radices rest = ChooseRadices(kernels, n / radix, radix);
    rest.cost += StageCost(kernels, radix);
    rest.list.insert(rest.list.begin(), radix);
    if (rest.cost < best.cost) best = std::move(rest);
  }
  return best;
}

// Packs that lie a multiple of 2 KiB apart would share two sets of the cache.
int64_t Padded(int64_t bytes, const Kernels& kernels) {
  return bytes % 2048 == 0 ? bytes + WholeCacheLines(kernels.pack_bytes())
                           : bytes;
}

// The radix of each stage. A large prime's is neither the first nor the last.
absl::InlinedVector<int, 6> ListRadices(const Kernels& kernels, Lanes lanes,
                                        int64_t packs, int pack_points) {
  const auto primes = Dft::LargePrimes(packs);
  for (const int prime : primes) packs /= prime;
  auto radices = ChooseRadices(kernels, packs, kLargestRadix).list;
  if (lanes == Lanes::kAcross && radices.size() == 1) {
    // There are two stages anyway, so both may as well do some work.
    const Radices two = ChooseRadices(kernels, packs, radices[0] - 1);
    if (!two.list.empty()) radices = two.list;
  }
  if (radices.empty()) radices.push_back(1);
  if (lanes == Lanes::kAlong) radices.push_back(pack_points);
  if (radices.size() == 1) radices.push_back(1);
  radices.insert(radices.begin() + 1, primes.begin(), primes.end());
  return radices;
}

}  // namespace

int Dft::LanesAlong(const Kernels& kernels, int64_t length) {
  for (int lanes = kernels.lanes; lanes > 1; --lanes) {
    if (length % lanes == 0 && length / lanes >= kernels.lanes &&
        kernels.radices[lanes].cross[Format::kSplit] != nullptr) {
      return lanes;
    }
  }
  return 0;
}

absl::InlinedVector<int, 4> Dft::LargePrimes(int64_t length) {
  absl::InlinedVector<int, 4> primes;
  for (int p = 2; p <= kLargestPrime && length > 1; ++p) {
    for (; length % p == 0; length /= p) {
      if (p > kLargestRadix) primes.push_back(p);
    }
  }
  return primes;
}

absl::StatusOr<Dft> Dft::Create(const Kernels& kernels, Lanes lanes,
                                int64_t length) {
  Dft dft;
  dft.kernels_ = &kernels;
  dft.lanes_ = lanes;
  dft.length_ = length;
  if (lanes == Lanes::kAlong) dft.pack_points_ = LanesAlong(kernels, length);
  dft.packs_ = length / dft.pack_points_;
  if (dft.pack_points_ == 1 || dft.pack_points_ == kernels.lanes) {
    dft.whole_ = kernels.Whole(lanes, dft.packs_);
  }
  if (lanes != Lanes::kRows) NDFFT_RETURN_IF_ERROR(dft.AddStages());
  return dft;
}

absl::Status Dft::AddStages() {
  int64_t span = 1;
  for (const int radix : ListRadices(*kernels_, lanes_, packs_, pack_points_)) {
    stages_.push_back({.radix = radix, .span = span});
    span *= radix;
  }
  NDFFT_RETURN_IF_ERROR(PlacePacks());
  NDFFT_ASSIGN_OR_RETURN(const Roots roots, Roots::Create(length_));
  NDFFT_RETURN_IF_ERROR(FillTwiddles(roots));
  return FillMatrices(roots);
}

// A column is an array with one padded dimension for each stage. The first
// stage stores each butterfly where its index, with the digits reversed, says.
absl::Status Dft::PlacePacks() {
  const int64_t butterflies = packs_ / stages_[0].radix;
  NDFFT_ASSIGN_OR_RETURN(
      offsets_,
      HostMemory::Allocate((packs_ + 1 + butterflies) * sizeof(int32_t)));
  int32_t* const places = offsets_.as<int32_t>();
  int32_t* const order = places + packs_ + 1;
  const size_t count = stages_.size() - (lanes_ == Lanes::kAlong ? 1 : 0);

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

absl::Status Dft::FillTwiddles(const Roots& roots) {
  for (size_t i = 1; i < stages_.size(); ++i) {
    auto& [radix, span, twiddles, matrix] = stages_[i];
    const bool crosses = lanes_ == Lanes::kAlong && i + 1 == stages_.size();
    const int lanes = crosses ? kernels_->lanes : 1;
    const int64_t groups = (span + lanes - 1) / lanes;
    const int64_t step = length_ / (span * radix);
    NDFFT_ASSIGN_OR_RETURN(
        HostTable table,
        HostTable::Allocate(groups * lanes * (radix - 1), kernels_->precision));
    for (int64_t group = 0; group < groups; ++group) {
      const int64_t first = std::min(group * lanes, span - lanes);
      for (int input = 1; input < radix; ++input) {
        for (int lane = 0; lane < lanes; ++lane) {
          table.SetLane(group * (radix - 1) + input - 1, lane, lanes,
                        roots((first + lane) * input * step));
        }
      }
    }
    twiddles = table.data();
    if (crosses) cross_twiddles_ = twiddles;
    tables_.push_back(std::move(table));
  }
  return absl::OkStatus();
}

absl::Status Dft::FillMatrices(const Roots& roots) {
  for (Stage& stage : stages_) {
    const int prime = stage.radix;
    if (prime <= kLargestRadix) continue;
    internal::Complex<double> circle[kLargestPrime];
    for (int i = 0; i < prime; ++i) circle[i] = roots(length_ / prime * i);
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

void Dft::Run(const View& in, int64_t columns, std::byte* buffer,
              const View& out, Prefetch& prefetch) const {
  // Two columns across may overlap, so both must be loaded before either is
  // stored.
  const WholeDft whole = whole_[in.format];
  if (whole != nullptr &&
      (lanes_ == Lanes::kAcross ? columns != 2 : in.format == out.format)) {
    whole(in,
          {.extent = {packs_, columns},
           .prefetch = &prefetch,
           .cross_twiddles = cross_twiddles_},
          out);
  } else {
    RunStages(in, columns, buffer, out, prefetch);
  }
}

void Dft::RunStages(const View& in, int64_t columns, std::byte* buffer,
                    const View& out, Prefetch& prefetch) const {
  const int32_t* const places = offsets_.as<int32_t>();
  const Work work = {.data = buffer,
                     .extent = {packs_, columns},
                     .column = column_bytes_,
                     .places = places,
                     .order = places + packs_ + 1,
                     .prefetch = &prefetch};
  const auto& radices = kernels_->radices;
  const Stage* const first = &stages_.front();
  const Stage* const last = &stages_.back();
  View points = in;
  if (lanes_ == Lanes::kAlong && pack_points_ != kernels_->lanes) {
    points.next = in.next / kernels_->lanes * pack_points_;
  }
  radices[first->radix].first[in.format](points, work);
  for (int64_t c = 0; c < columns && first + 1 != last; ++c) {
    Work column = work;
    column.data += c * column_bytes_;
    for (const Stage* stage = first + 1; stage != last; ++stage) {
      (stage->radix > kLargestRadix
           ? kernels_->prime
           : radices[stage->radix].middle)(*stage, column);
    }
  }
  (lanes_ == Lanes::kAlong
       ? radices[last->radix].cross
       : radices[last->radix].last)[out.format](*last, work, out);
}

size_t Dft::bytes() const {
  size_t bytes = offsets_.bytes();
  for (const HostTable& table : tables_) bytes += table.bytes();
  return bytes;
}

}  // namespace ndfft::cpu
