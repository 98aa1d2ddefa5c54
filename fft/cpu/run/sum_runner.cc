// The loops over a tile are plain enough for the compiler to vectorize, and the
// movers convert whatever is not dense and in compute precision.

#include "ndfft/fft/cpu/run/sum_runner.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "ndfft/fft/cpu/run/workers.h"
#include "ndfft/runtime/status_macros.h"

namespace ndfft::cpu {
namespace {

using internal::Addresses;
using internal::Loop;
using internal::Memory;
using internal::Parts;
using internal::Strides;
using internal::Sum;

constexpr int64_t kTilePoints = 512;
constexpr int64_t kShortLine = 32;
// Terms are added plainly in groups of this many, and the groups with
// compensation.
constexpr int kGroupTerms = 16;

bool IsComplex(const Memory& memory) {
  return memory.element.parts == Parts::kInterleaved;
}

template <typename T>
struct Line {
  T re[kTilePoints];
  T im[kTilePoints];
};

template <typename T>
struct Buffers {
  Line<T> terms;
  Line<T> weights;
  Line<T> group;
  Line<T> total;
  Line<T> lost;  // What rounding has added to the total.
};

template <typename T>
class TileSummer {
 public:
  TileSummer(const Kernels& kernels, const Sum& sum, const Addresses& addresses,
             Buffers<T>& buffers)
      : kernels_(kernels),
        sum_(sum),
        addresses_(addresses),
        buffers_(buffers),
        step_(sum.points[0].strides),
        parts_(IsComplex(sum.target) ? 2 : 1) {}

  void Run(const Strides& first, int64_t count) {
    count_ = count;
    terms_ = 0;
    Clear(buffers_.group);
    if (sum_.overlap) {
      for (const internal::Run& run : sum_.overlap->runs) {
        AddFrames(first, *sum_.overlap, run);
      }
    } else {
      for (int64_t t = 0; t < sum_.over.extent; ++t) {
        Strides at = first;
        Advance(at, sum_.over.strides, t);
        Add(0, count, {at.source, step_.source}, {at.filter, step_.filter});
      }
    }
    if (terms_ > kGroupTerms) CloseGroup();
    Finish(first, terms_ >= kGroupTerms ? buffers_.total : buffers_.group);
  }

 private:
  struct Entries {
    int64_t first;
    int64_t stride;
  };

  struct Values {
    const T* re;
    const T* im;  // Null if they are real.
  };

  T* Part(Line<T>& line, int part) const {
    return part == 0 ? line.re : line.im;
  }

  void Clear(Line<T>& line) const {
    for (int part = 0; part < parts_; ++part) {
      std::fill_n(Part(line, part), count_, T{0});
    }
  }

  void Move(const Movers& movers, const Memory& memory, Entries entries,
            int64_t count, Line<T>& line) const {
    std::byte* const first = addresses_.Real(memory, entries.first);
    auto* const buffer = reinterpret_cast<std::byte*>(line.re);
    const int64_t step = entries.stride * memory.element.bytes();
    const int64_t lanes = kernels_.lanes;
    const int64_t rest = count % lanes;
    Grid grid = {
        .inner = {count / lanes, lanes * step, kernels_.vector_bytes()},
        .memory_step = step,
        .buffer_step = sizeof(line.re)};
    const Unit real = entries.stride == 1 ? Unit::kVector : Unit::kSpreadVector;
    Prefetch nothing;
    movers[IsComplex(memory) ? Unit::kSpreadPack : real](grid, first, buffer,
                                                         nothing);
    if (rest == 0) return;
    grid.memory = (count - rest) * step;
    grid.buffer = (count - rest) * kernels_.real_bytes;
    grid.inner = {rest, step, kernels_.real_bytes};
    movers[IsComplex(memory) ? Unit::kComplex : Unit::kReal](grid, first,
                                                             buffer, nothing);
  }

  Values Fetch(const Memory& memory, Entries entries, int64_t count,
               bool conjugate, Line<T>& line) const {
    const internal::Precision stored = memory.element.precision;
    if (!IsComplex(memory) && entries.stride == 1 && stored == sum_.precision) {
      return {reinterpret_cast<T*>(addresses_.Real(memory, entries.first)),
              nullptr};
    }
    Move(kernels_.loads[stored], memory, entries, count, line);
    if (!IsComplex(memory)) return {line.re, nullptr};
    for (int64_t i = 0; conjugate && i < count; ++i) line.im[i] = -line.im[i];
    return {line.re, line.im};
  }

  // Adds sign * a * b, where a null `a` or `b` stands for zeros.
  static void AddProducts(T* __restrict sums, T sign, const T* a, const T* b,
                          int64_t count) {
    if (a == nullptr || b == nullptr) return;
    for (int64_t i = 0; i < count; ++i) sums[i] += sign * a[i] * b[i];
  }

  static void AddValues(T* __restrict sums, const T* values, int64_t count) {
    if (values == nullptr) return;
    for (int64_t i = 0; i < count; ++i) sums[i] += values[i];
  }

  // Adds one term to each of `count` points from `begin` on.
  void Add(int64_t begin, int64_t count, Entries terms, Entries weights) {
    T* const re = buffers_.group.re + begin;
    T* const im = buffers_.group.im + begin;
    const Values a =
        Fetch(sum_.terms, terms, count, sum_.conjugate_terms, buffers_.terms);
    if (sum_.weights) {
      const Values b = Fetch(*sum_.weights, weights, count,
                             sum_.conjugate_weights, buffers_.weights);
      AddProducts(re, 1, a.re, b.re, count);
      AddProducts(re, -1, a.im, b.im, count);
      if (parts_ == 2) AddProducts(im, 1, a.re, b.im, count);
      if (parts_ == 2) AddProducts(im, 1, a.im, b.re, count);
    } else {
      AddValues(re, a.re, count);
      if (parts_ == 2) AddValues(im, a.im, count);
    }
    if (++terms_ % kGroupTerms == 0) CloseGroup();
  }

  void AddFrames(const Strides& first, const internal::Overlap& overlap,
                 const internal::Run& run) {
    const int64_t begin = std::max(run.low, first.origin);
    const int64_t end = std::min(run.high, first.origin + count_);
    if (begin >= end) return;
    const int64_t start = run.EntryOf(begin);
    const int64_t low = std::min(start, run.EntryOf(end - 1));
    const int64_t high = low + end - begin;
    const int64_t hop = overlap.hop;
    const int64_t weight_stride = sum_.weights ? sum_.weights->stride : 0;
    for (int64_t t = std::max<int64_t>(low - overlap.length + hop, 0) / hop;
         t < sum_.over.extent && t * hop < high; ++t) {
      const int64_t from = std::max(low, t * hop);
      const int64_t to = std::min(high, t * hop + overlap.length);
      const int64_t place = run.slope > 0 ? from : to - 1;
      const int64_t entry = place - t * hop;
      Strides at = first;
      Advance(at, sum_.over.strides, t);
      Add(begin - first.origin + (place - start) * run.slope, to - from,
          {at.source + entry * sum_.terms.stride,
           run.slope * sum_.terms.stride},
          {at.filter + entry * weight_stride, run.slope * weight_stride});
    }
  }

  // Kahan's summation.
  void CloseGroup() {
    if (terms_ == kGroupTerms) {
      Clear(buffers_.total);
      Clear(buffers_.lost);
    }
    for (int part = 0; part < parts_; ++part) {
      const T* __restrict const group = Part(buffers_.group, part);
      T* __restrict const total = Part(buffers_.total, part);
      T* __restrict const lost = Part(buffers_.lost, part);
      for (int64_t i = 0; i < count_; ++i) {
        const T term = group[i] - lost[i];
        const T next = total[i] + term;
        // An infinity would otherwise come back as a NaN.
        lost[i] = std::isfinite(next) ? (next - total[i]) - term : 0;
        total[i] = next;
      }
    }
    Clear(buffers_.group);
  }

  void Finish(const Strides& first, Line<T>& sums) {
    if (sum_.gains) {
      const T* gains =
          reinterpret_cast<T*>(addresses_.Real(*sum_.gains, first.origin));
      for (int part = 0; part < parts_; ++part) {
        T* __restrict const values = Part(sums, part);
        for (int64_t i = 0; i < count_; ++i) values[i] *= gains[i];
      }
    }
    for (int64_t i = 0; sum_.inverts && i < count_; ++i) {
      sums.re[i] = internal::Reciprocal(sums.re[i]);
    }
    const Entries target = {first.target, step_.target};
    if (sum_.accumulates) {
      const Values own =
          Fetch(sum_.target, target, count_, false, buffers_.terms);
      AddValues(sums.re, own.re, count_);
      AddValues(sums.im, own.im, count_);
    }
    Move(kernels_.stores[sum_.target.element.precision], sum_.target, target,
         count_, sums);
  }

  const Kernels& kernels_;
  const Sum& sum_;
  const Addresses& addresses_;
  Buffers<T>& buffers_;
  const Strides& step_;
  int parts_;
  int64_t count_ = 0;  // The points of the tile.
  int64_t terms_ = 0;  // Those added so far.
};

template <typename T>
absl::Status RunTiles(const Kernels& kernels, const Sum& sum,
                      const internal::Loops& tiles, const Addresses& addresses,
                      const Strides& turn, int64_t begin, int64_t end) {
  NDFFT_ASSIGN_OR_RETURN(const ThreadMemory memory,
                         OwnMemory(Use::kBuffers, sizeof(Buffers<T>)));
  TileSummer<T> summer(kernels, sum, addresses,
                       *reinterpret_cast<Buffers<T>*>(memory.data()));
  for (int64_t tile = begin; tile < end; ++tile) {
    Strides first = turn;
    Advance(first, tiles, tile);
    const int64_t done = tile % tiles[0].extent * kTilePoints;
    summer.Run(first, std::min(kTilePoints, sum.points[0].extent - done));
  }
  return absl::OkStatus();
}

}  // namespace

SumRunner::SumRunner(const Kernels& kernels, Sum sum)
    : kernels_(&kernels), sum_(std::move(sum)) {
  internal::Loops& points = sum_.points;
  if (points[0].extent < kShortLine && points[0].strides.origin == 0) {
    std::swap(points[0], *std::ranges::max_element(points, {}, &Loop::extent));
  }
  tiles_ = points;
  tiles_[0] = {(points[0].extent + kTilePoints - 1) / kTilePoints};
  Advance(tiles_[0].strides, points[0].strides, kTilePoints);
  const int64_t terms = sum_.overlap
                            ? sum_.overlap->length / sum_.overlap->hop + 1
                            : sum_.over.extent;
  cycles_ = static_cast<double>(Count(points)) * static_cast<double>(terms + 1);
}

absl::Status SumRunner::Run(const Addresses& addresses, const Strides& turn,
                            int threads) const {
  const auto run = sum_.precision == internal::Precision::kF64
                       ? RunTiles<double>
                       : RunTiles<float>;
  return Share(
      threads, Count(tiles_), cycles_, [&](int64_t begin, int64_t end) {
        return run(*kernels_, sum_, tiles_, addresses, turn, begin, end);
      });
}

}  // namespace ndfft::cpu
