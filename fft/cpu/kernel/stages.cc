// The stages of a DFT. The first reads a view and the last writes one, so that
// plain data makes no trip just to be copied.
//
// A vector store might alias any argument, so each use of a field loads it
// again. Kernels copy only what every pack needs: with more, they would run out
// of registers, and the compiler would park integers in vectors.

#include <cstddef>
#include <cstdint>
#include <utility>

#include "ndfft/fft/cpu/kernel/kernels.h"
#include "ndfft/fft/math/butterfly.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ndfft/fft/cpu/kernel/stages.cc"
#include "hwy/foreach_target.h"  // Must come before highway.h.
#include "hwy/highway.h"
#include "ndfft/fft/cpu/kernel/pack-inl.h"
#include "ndfft/fft/cpu/kernel/stage-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ndfft::cpu::HWY_NAMESPACE {
namespace {

// A mere shift costs nothing, and is all that the other formats have.
HWY_INLINE bool MayHaveHalves(const View& view, Format format) {
  return format != Format::kSplit || view.second != View::Half{};
}

template <typename T, int kRadix, int kHalf, Format kFormat>
HWY_INLINE void FirstButterflies(const View& in, const Work& work) {
  const int64_t butterflies = work.extent.packs / kRadix;
  const Spread<T, kRadix, kHalf> inputs(in, kFormat, butterflies);
  for (int64_t j = 0; j < butterflies; ++j) {
    const int64_t offset = j * in.next;
    std::byte* from = in.data;
    std::byte* to = work.data + work.order[j];
    for (int64_t c = work.extent.columns; c > 0; --c) {
      work.prefetch->Step(2 * kRadix);
      Pack<T> x[kRadix];
      inputs.Read(from, offset, x);
      Butterfly<kRadix, T>(x);
      NDFFT_UNROLLED for (int i = 0; i < kRadix; ++i) {
        StoreSplit<T>(x[i], to + i * kPackBytes);
      }
      from += in.column;
      to += work.column;
    }
  }
}

template <typename T, int kRadix, Format kFormat>
void FirstStage(const View& in, const Work& work) {
  WithHalves<kRadix>(
      MayHaveHalves(in, kFormat), [&](auto half) HWY_ATTR NDFFT_INLINE_LAMBDA {
        FirstButterflies<T, kRadix, half.value, kFormat>(in, work);
      });
}

template <typename T, int kRadix>
HWY_INLINE void TwiddledButterfly(Cursor inputs, const Complex<T>* twiddles,
                                  Pack<T>* x) {
  x[0] = LoadSplit<T>(inputs.Next());
  NDFFT_UNROLLED for (int i = 1; i < kRadix; ++i) {
    x[i] = LoadSplit<T>(inputs.Next()) * twiddles[i - 1];
  }
  Butterfly<kRadix, T>(x);
}

// Works on the first column only.
template <typename T, int kRadix>
void MiddleStage(const Stage& stage, const Work& work) {
  const int64_t span = stage.span;
  const int64_t stride = work.places[span];
  for (int64_t group = 0; group < work.extent.packs; group += span * kRadix) {
    const auto* twiddles = static_cast<const Complex<T>*>(stage.twiddles);
    const int32_t* const places = work.places + group;
    for (int64_t j = 0; j < span; ++j, twiddles += kRadix - 1) {
      Cursor packs(work.data + places[j], stride);
      work.prefetch->Step(2 * kRadix);
      Pack<T> x[kRadix];
      TwiddledButterfly<T, kRadix>(packs, twiddles, x);
      NDFFT_UNROLLED for (const Pack<T>& z : x) StoreSplit<T>(z, packs.Next());
    }
  }
}

// Outputs k and radix - k of a prime's butterfly, for kMatrixGroup values of k
// from `first` on. `folded` has input 0, and then the sum and the difference of
// each pair of inputs j and radix - j.
template <typename T>
HWY_INLINE void MultiplyGroup(const Pack<T>* folded, const Complex<T>* matrix,
                              int radix, int first, std::byte* to,
                              int64_t stride) {
  Pack<T> even[kMatrixGroup];
  Pack<T> odd[kMatrixGroup] = {};
  NDFFT_UNROLLED for (Pack<T>& sum : even) sum = folded[0];
  for (int j = 1; j < radix; j += 2, matrix += kMatrixGroup) {
    const auto add = [&](Pack<T>* sums, const Pack<T>& input,
                         T Complex<T>::* part) HWY_ATTR {
      const Pack<T> z =
          LoadSplit<T>(reinterpret_cast<const std::byte*>(&input));
      NDFFT_UNROLLED for (int i = 0; i < kMatrixGroup; ++i) {
        sums[i] = sums[i] + Scaled(z, matrix[i].*part);
      }
    };
    add(even, folded[j], &Complex<T>::re);
    add(odd, folded[j + 1], &Complex<T>::im);
  }
  NDFFT_UNROLLED for (int i = 0; i < kMatrixGroup; ++i) {
    const int k = first + i;
    if (2 * k > radix) break;
    StoreSplit<T>(even[i] - TimesMinusI(odd[i]), to + k * stride);
    StoreSplit<T>(even[i] + TimesMinusI(odd[i]), to + (radix - k) * stride);
  }
}

template <typename T>
HWY_INLINE void PrimeButterfly(const Stage& stage, const Complex<T>* twiddles,
                               std::byte* at, int64_t stride,
                               Prefetch& prefetch) {
  const int radix = stage.radix;
  Pack<T> folded[kLargestPrime];
  Pack<T> total = folded[0] = LoadSplit<T>(at);
  for (int j = 1; 2 * j < radix; ++j) {
    const Pack<T> low = LoadSplit<T>(at + j * stride) * twiddles[j - 1];
    const Pack<T> high =
        LoadSplit<T>(at + (radix - j) * stride) * twiddles[radix - j - 1];
    folded[2 * j - 1] = low + high;
    folded[2 * j] = low - high;
    total = total + (low + high);
  }
  StoreSplit<T>(total, at);
  const auto* matrix = static_cast<const Complex<T>*>(stage.matrix);
  for (int k = 1; 2 * k < radix; k += kMatrixGroup) {
    prefetch.Step(4 * kMatrixGroup);
    MultiplyGroup<T>(folded, matrix, radix, k, at, stride);
    matrix += int64_t{radix / 2} * kMatrixGroup;
  }
}

// As MiddleStage.
template <typename T>
void PrimeStage(const Stage& stage, const Work& work) {
  const auto* const table = static_cast<const Complex<T>*>(stage.twiddles);
  const int64_t span = stage.span;
  for (int64_t group = 0; group < work.extent.packs;
       group += span * stage.radix) {
    for (int64_t j = 0; j < span; ++j) {
      PrimeButterfly<T>(stage, table + j * (stage.radix - 1),
                        work.data + work.places[group + j], work.places[span],
                        *work.prefetch);
    }
  }
}

template <typename T, int kRadix, int kHalf, Format kFormat>
HWY_INLINE void LastButterflies(const Stage& stage, const Work& work,
                                const View& out) {
  const auto* twiddles = static_cast<const Complex<T>*>(stage.twiddles);
  const int64_t stride = work.places[stage.span];
  const Spread<T, kRadix, kHalf> outputs(out, kFormat, stage.span);
  for (int64_t j = 0; j < stage.span; ++j, twiddles += kRadix - 1) {
    const int64_t offset = j * out.next;
    std::byte* from = work.data + work.places[j];
    std::byte* to = out.data;
    for (int64_t c = work.extent.columns; c > 0; --c) {
      work.prefetch->Step(2 * kRadix);
      Pack<T> x[kRadix];
      TwiddledButterfly<T, kRadix>({from, stride}, twiddles, x);
      outputs.Write(x, to, offset);
      from += work.column;
      to += out.column;
    }
  }
}

template <typename T, int kRadix, Format kFormat>
void LastStage(const Stage& stage, const Work& work, const View& out) {
  WithHalves<kRadix>(
      MayHaveHalves(out, kFormat), [&](auto half) HWY_ATTR NDFFT_INLINE_LAMBDA {
        LastButterflies<T, kRadix, half.value, kFormat>(stage, work, out);
      });
}

// If kSide does not divide the span, the last square overlaps the one before.
template <typename T, int kSide, Format kFormat>
void CrossStage(const Stage& stage, const Work& work, const View& out) {
  const Writer<T> write(out, kFormat);
  const int64_t span = stage.span;
  const int64_t point = out.next / kSide;
  for (int64_t c = 0; c < work.extent.columns; ++c) {
    const std::byte* const from = work.data + c * work.column;
    std::byte* const to = out.data + c * out.column;
    const auto* twiddles = static_cast<const std::byte*>(stage.twiddles);
    for (int64_t start = 0; start < span; start += kSide) {
      const int64_t j = HWY_MIN(start, span - kSide);
      work.prefetch->Step(2 * kSide);
      Pack<T> x[kSide];
      NDFFT_UNROLLED for (int i = 0; i < kSide; ++i) {
        x[i] = LoadSplit<T>(from + work.places[j + i]);
      }
      CrossButterfly<T, kSide>(x, twiddles);
      twiddles += (kSide - 1) * kPackBytes;
      Cursor outputs(to + j * point, span * point);
      NDFFT_UNROLLED for (int i = 0; i < kSide; ++i) {
        if (2 * i == kSide) outputs.Skip(out.second.shift);
        write(x[i], outputs.Next());
      }
    }
  }
}

// Turns kSide packs into as many lanes of the packs at `to`. Stores of half a
// vector save a round of shuffles, and half the registers.
template <typename T, int kSide>
HWY_INLINE void TurnPacks(const std::byte* column, const int32_t* places,
                          const std::byte* twiddles, std::byte* to) {
  constexpr int kPieces = kLanes<T> / kSide;
  Pack<T> x[kSide];
  NDFFT_UNROLLED for (int i = 0; i < kSide; ++i) {
    x[i] = LoadSplit<T>(column + places[i]) *
           LoadSplit<T>(twiddles + i * kPackBytes);
  }
  TransposePacks<T, kSide>(x);
  NDFFT_UNROLLED for (int i = 0; i < kSide; ++i, to += kPackBytes) {
    StorePieces<kPieces>(Vector<T>{x[i].re}, to, kSide * kPackBytes);
    StorePieces<kPieces>(Vector<T>{x[i].im}, to + kVectorBytes,
                         kSide * kPackBytes);
  }
}

template <typename T>
void Turn(const Work& work, const std::byte* twiddles, const View& out) {
  constexpr int kSide = HWY_MAX(kLanes<T> / 2, kStripLanes<T>);
  const int64_t packs = work.extent.packs;
  for (int64_t c = 0; c < work.extent.columns; ++c) {
    std::byte* to = out.data + c * kLanes<T> * kPackBytes;
    for (int64_t start = 0; start < packs; start += kLanes<T>) {
      const int64_t first = HWY_MIN(start, packs - kLanes<T>);
      work.prefetch->Step(2 * kLanes<T>);
      for (int lane = 0; lane < kLanes<T>; lane += kSide) {
        TurnPacks<T, kSide>(work.data + c * work.column,
                            work.places + first + lane,
                            twiddles + (c * packs + first + lane) * kPackBytes,
                            to + lane * sizeof(T));
      }
      to += out.column;
    }
  }
}

template <typename T, Format kFormat, int... kRadices>
void AddRadices(Kernels& kernels) {
  auto& radices = kernels.radices;
  ((radices[kRadices].first[kFormat] = FirstStage<T, kRadices, kFormat>), ...);
  ((radices[kRadices].middle = MiddleStage<T, kRadices>), ...);
  ((radices[kRadices].last[kFormat] = LastStage<T, kRadices, kFormat>), ...);
}

template <typename T, Format kFormat>
void AddFormat(Kernels& kernels) {
  kernels.crosses[0].stage[kFormat] = CrossStage<T, kLanes<T>, kFormat>;
  AddRadices<T, kFormat, 1, 2, 3, 4, 5, 7, 8, 11, 13>(kernels);
  // The baseline is seldom used, and not worth the time to compile these.
  if constexpr (kVectorBytes > 16) {
    AddRadices<T, kFormat, 6, 9, 10, 12, 16>(kernels);
    if constexpr (kFormat != Format::kSplit) {
      kernels.crosses[1].stage[kFormat] = CrossStage<T, kLanes<T> / 2, kFormat>;
    }
  }
}

template <typename T>
void AddStagesOf(Kernels& kernels) {
  kernels.lanes = kLanes<T>;
  kernels.real_bytes = sizeof(T);
  kernels.turn = Turn<T>;
  kernels.prime = PrimeStage<T>;
  AddFormat<T, Format::kSplit>(kernels);
  AddFormat<T, Format::kInterleaved>(kernels);
  if constexpr (kHasHalfFormats<T>) {
    AddFormat<T, Format::kF16>(kernels);
    AddFormat<T, Format::kBF16>(kernels);
  }
}

}  // namespace

void AddStages(Kernels& kernels) {
  if (kernels.precision == internal::Precision::kF64) {
    AddStagesOf<double>(kernels);
  } else {
    AddStagesOf<float>(kernels);
  }
}

}  // namespace ndfft::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
