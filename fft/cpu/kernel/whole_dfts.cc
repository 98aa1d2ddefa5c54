// DFTs so short that a trip through a buffer would cost as much as their
// arithmetic. Each goes from view to view in registers.

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "ndfft/fft/cpu/kernel/kernels.h"
#include "ndfft/fft/math/butterfly.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ndfft/fft/cpu/kernel/whole_dfts.cc"
#include "hwy/foreach_target.h"  // Must come before highway.h.
#include "hwy/highway.h"
#include "ndfft/fft/cpu/kernel/pack-inl.h"
#include "ndfft/fft/cpu/kernel/stage-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ndfft::cpu::HWY_NAMESPACE {
namespace {

template <typename T, int kLength, int kHalf>
HWY_INLINE void WholeColumns(const View& in, const Work& work,
                             const View& out) {
  const Spread<T, kLength, kHalf> inputs(in, in.format, 1);
  const Spread<T, kLength, kHalf> outputs(out, out.format, 1);
  for (int64_t c = 0; c < work.extent.columns; ++c) {
    work.prefetch->Step(2 * kLength);
    Pack<T> x[kLength];
    WithFormat<T>(in.format, [&](Format format) HWY_ATTR NDFFT_INLINE_LAMBDA {
      inputs.As(format).Read(in.data + c * in.column, 0, x);
    });
    Butterfly<kLength, T>(x);
    WithFormat<T>(out.format, [&](Format format) HWY_ATTR NDFFT_INLINE_LAMBDA {
      outputs.As(format).Write(x, out.data + c * out.column, 0);
    });
  }
}

template <typename T, int kLength>
void WholeAcross(const View& in, const Work& work, const View& out) {
  WithHalves<kLength>(kLength % 4 == 0 && (in.second != View::Half{} ||
                                           out.second != View::Half{}),
                      [&](auto half) HWY_ATTR NDFFT_INLINE_LAMBDA {
                        WholeColumns<T, kLength, half.value>(in, work, out);
                      });
}

// As the first stage and the cross stage.
template <typename T, int kSide, int kPacks, Format kFormat>
void WholeAlong(const View& in, const Work& work, const View& out) {
  constexpr int64_t kPoint =
      sizeof(T) * (kFormat == Format::kInterleaved ? 2 : 1);
  constexpr int kPieces = HWY_MAX(1, kLanes<T> / kSide / 2);
  const Reader<T, kPieces> read(in, kFormat);
  const Writer<T, kPieces> write(out, kFormat);
  const View source = in;
  const View target = out;
  const auto* const table = static_cast<const std::byte*>(work.table);
  const int64_t columns = work.extent.columns;
  for (int64_t c = 0; c < columns; ++c) {
    work.prefetch->Step(2 * kPacks);
    const std::byte* const from = source.data + c * source.column;
    std::byte* const to = target.data + c * target.column;
    Pack<T> x[kPacks];
    NDFFT_UNROLLED for (int i = 0; i < kPacks; ++i) {
      x[i] = read(from + (2 * i < kPacks ? 0 : source.second.shift) +
                  i * (kSide * kPoint));
    }
    Butterfly<kPacks, T>(x);
    NDFFT_UNROLLED for (int start = 0; start < kPacks; start += kSide) {
      const int j = HWY_MIN(start, kPacks - kSide);
      Pack<T> y[kSide];
      NDFFT_UNROLLED for (int i = 0; i < kSide; ++i) y[i] = x[j + i];
      CrossButterfly<T, kSide>(
          y, table + kPackBytes * (kSide - 1) * (start / kSide));
      NDFFT_UNROLLED for (int i = 0; i < kSide; ++i) {
        write(y[i], to + (2 * i < kSide ? 0 : target.second.shift) +
                        (i * kPacks + j) * kPoint);
      }
    }
  }
}

// Moves a few neighbouring points of as many lines as there are lanes, by one
// strip.
template <typename T, typename Stored>
struct StripOfReals {
  static constexpr int kPoints = kStripLanes<T> / 2;

  static HWY_INLINE void Load(const std::byte* from, int64_t row, Pack<T>* x) {
    Vector<T> strip[kStripLanes<T>];
    LoadStrip<T, Stored>(from, row, strip);
    NDFFT_UNROLLED for (int i = 0; i < kStripLanes<T>; i += 2) {
      x[i / 2] = {strip[i].raw, strip[i + 1].raw};
    }
  }

  static HWY_INLINE void Store(const Pack<T>* x, std::byte* to, int64_t row) {
    Vector<T> strip[kStripLanes<T>];
    NDFFT_UNROLLED for (int i = 0; i < kStripLanes<T>; i += 2) {
      strip[i] = Vector<T>{x[i / 2].re};
      strip[i + 1] = Vector<T>{x[i / 2].im};
    }
    StoreStrip<T, Stored>(strip, to, row);
  }
};

// The same with half the shuffles, for complex bf16s, which travel as words.
struct StripOfWords {
  static constexpr int kPoints = kStripLanes<float>;

  static HWY_INLINE void Load(const std::byte* from, int64_t row,
                              Pack<float>* x) {
    Vector<float> strip[kPoints];
    LoadStrip<float, float>(from, row, strip);
    NDFFT_UNROLLED for (int i = 0; i < kPoints; ++i) {
      x[i] = FromBF16Words(strip[i]);
    }
  }

  static HWY_INLINE void Store(const Pack<float>* x, std::byte* to,
                               int64_t row) {
    Vector<float> strip[kPoints];
    NDFFT_UNROLLED for (int i = 0; i < kPoints; ++i) {
      strip[i] = ToBF16Words(x[i]);
    }
    StoreStrip<float, float>(strip, to, row);
  }
};

// The last strip of a line may overlap the one before.
template <typename T, typename Stored, int kLength>
void WholeRows(const View& in, const Work& work, const View& out) {
  using Strip = std::conditional_t<std::is_same_v<Stored, hwy::bfloat16_t> &&
                                       kLength >= StripOfWords::kPoints,
                                   StripOfWords, StripOfReals<T, Stored>>;
  constexpr int64_t kPointBytes = 2 * sizeof(Stored);
  const Reader<T> read(in);
  const Writer<T> write(out);
  const View source = in;
  const View target = out;
  const int64_t lines = work.extent.columns;
  for (int64_t line = 0; line < lines;) {
    // Each line that is left over fills all the lanes.
    const int64_t spacing = lines - line >= kLanes<T> ? 1 : 0;
    work.prefetch->Step(2 * kLength * kLanes<T>);
    Pack<T> x[kLength];
    NDFFT_UNROLLED for (int j = 0; j < kLength; j += Strip::kPoints) {
      const int start = HWY_MIN(j, kLength - Strip::kPoints);
      Strip::Load(source.data + line * source.column + start * kPointBytes,
                  spacing * source.column, x + start);
    }
    NDFFT_UNROLLED for (Pack<T>& z : x) z = read.Adjusted(z);
    Butterfly<kLength, T>(x);
    NDFFT_UNROLLED for (Pack<T>& z : x) z = write.Adjusted(z);
    NDFFT_UNROLLED for (int j = 0; j < kLength; j += Strip::kPoints) {
      const int start = HWY_MIN(j, kLength - Strip::kPoints);
      Strip::Store(x + start,
                   target.data + line * target.column + start * kPointBytes,
                   spacing * target.column);
    }
    line += spacing == 0 ? 1 : kLanes<T>;
  }
}

// The most packs that are worth keeping in registers.
constexpr int kMostPacks = kVectorBytes > 32 ? 16 : 8;

// Each kernel costs build time, so only the likelier lengths have one.
template <int kLines, int kSide, Format kFormat>
constexpr bool IsWorthAKernel(int packs) {
  const bool spills = kLines == 1 && kVectorBytes == 32;
  if (packs % kSide == 0) return packs <= kMostPacks || spills;
  return packs <= kMostPacks && packs != 11 && packs != 13 && kSide >= 4 &&
         kFormat == Format::kInterleaved && kVectorBytes > 16;
}

template <typename T, int kLines, Format kFormat>
void AddAlong(CrossKernels& kernels) {
  constexpr int kSide = kLanes<T> / kLines;
  internal::Unroll<kLargestRadix - kSide + 1, kSide>([&](auto packs) {
    if constexpr (IsWorthAKernel<kLines, kSide, kFormat>(packs.value)) {
      kernels.whole[packs][kFormat] =
          WholeAlong<T, kSide, packs.value, kFormat>;
    }
  });
}

template <typename T, typename Stored, Format kFormat>
void AddFormat(Kernels& kernels) {
  AddAlong<T, 1, kFormat>(kernels.crosses[0]);
  if constexpr (kVectorBytes > 16) AddAlong<T, 2, kFormat>(kernels.crosses[1]);
  if constexpr (kLanes<T> == 16) AddAlong<T, 4, kFormat>(kernels.crosses[2]);
  // Wider vectors gain nothing, as every strip takes a load and a store.
  if constexpr (kVectorBytes == 32) {
    internal::Unroll<kLargestRadix - 1, 2>([&](auto length) {
      kernels.radices[length].rows[kFormat] =
          WholeRows<T, Stored, length.value>;
    });
  }
}

template <typename T>
void AddWholeDftsOf(Kernels& kernels) {
  internal::Unroll<kMostPacks, 1>([&](auto length) {
    for (auto& kernel : kernels.radices[length].across.values) {
      kernel = WholeAcross<T, length.value>;
    }
  });
  AddFormat<T, T, Format::kInterleaved>(kernels);
  if constexpr (kHasHalfFormats<T>) {
    AddFormat<T, hwy::float16_t, Format::kF16>(kernels);
    AddFormat<T, hwy::bfloat16_t, Format::kBF16>(kernels);
  }
}

}  // namespace

void AddWholeDfts(Kernels& kernels) {
  if (kernels.precision == internal::Precision::kF64) {
    AddWholeDftsOf<double>(kernels);
  } else {
    AddWholeDftsOf<float>(kernels);
  }
}

}  // namespace ndfft::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
