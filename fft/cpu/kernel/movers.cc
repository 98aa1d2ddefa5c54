// Copies between memory, of any precision and layout, and a buffer of packs.

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "ndfft/fft/cpu/kernel/kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ndfft/fft/cpu/kernel/movers.cc"
#include "hwy/foreach_target.h"  // Must come before highway.h.
#include "hwy/highway.h"
#include "ndfft/fft/cpu/kernel/pack-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ndfft::cpu::HWY_NAMESPACE {
namespace {

// Moves units between memory of type Stored and a buffer of type T.
template <typename T, typename Stored, bool kLoad>
class UnitMover {
 public:
  template <Unit kUnit>
  static void Move(const Grid& units, std::byte* memory_base,
                   std::byte* buffer_base, Prefetch& prefetch) {
    constexpr int kVectors = TransposedVectors(kUnit, kLanes<T>, sizeof(T));
    Grid grid = units;
    const T sign = grid.negate ? -1 : 1;
    for (int64_t i = 0; i < grid.outer.count; ++i) {
      std::byte* memory = memory_base + grid.memory + i * grid.outer.memory;
      std::byte* buffer = buffer_base + grid.buffer + i * grid.outer.buffer;
      // A strip is too short to ask for itself.
      if constexpr (kUnit == Unit::kStrip) {
        prefetch.Step(kVectors * static_cast<int>(grid.inner.count));
      }
      for (int64_t j = 0; j < grid.inner.count; ++j) {
        if constexpr (kUnit == Unit::kSquare) prefetch.Step(kVectors);
        MoveUnit<kUnit>(grid, sign, memory, buffer);
        memory += grid.inner.memory;
        buffer += grid.inner.buffer;
        if (kUnit == Unit::kWoven) grid.buffer_step -= 2 * grid.inner.buffer;
      }
      grid.buffer_step = units.buffer_step;
    }
  }

 private:
  using One = hn::CappedTag<T, 1>;
  static constexpr bool kHasWords =
      std::is_same_v<Stored, hwy::bfloat16_t> && kHasHalfFormats<T>;

  template <Unit kUnit>
  static HWY_INLINE void MoveUnit(const Grid& grid, T sign, std::byte* memory,
                                  std::byte* buffer) {
    if constexpr (kUnit == Unit::kReal) {
      MoveReals(One(), sign, memory, buffer);
    } else if constexpr (kUnit == Unit::kComplex) {
      MoveReals(One(), 1, memory, buffer);
      MoveReals(One(), sign, memory + sizeof(Stored),
                buffer + grid.buffer_step);
    } else if constexpr (kUnit == Unit::kVector) {
      MoveReals(Tag<T>(), sign, memory, buffer);
    } else if constexpr (kUnit == Unit::kSquare && kHasWords) {
      MoveSquareOfWords(grid, memory, buffer);
    } else if constexpr (kUnit == Unit::kSquare) {
      MoveSquare(grid, memory, buffer);
    } else if constexpr (kUnit == Unit::kStrip) {
      MoveStrip(grid, memory, buffer);
    } else if constexpr (kUnit == Unit::kSpreadVector) {
      MoveSpreadVector(grid, hn::Set(Tag<T>(), sign), memory, buffer);
    } else if constexpr (kUnit == Unit::kSpreadPack) {
      MoveSpreadPack(grid, sign, memory, buffer);
    } else if constexpr (kUnit == Unit::kReversedVector) {
      MoveReversed(sign, memory - (kLanes<T> - 1) * sizeof(Stored), buffer);
    } else if constexpr (kUnit == Unit::kWoven) {
      MoveWoven(grid, sign, memory, buffer);
    } else if constexpr (kUnit == Unit::kBroadcast) {
      const T value = hn::GetLane(Load(One(), memory));
      StoreVector<T>(hn::Set(Tag<T>(), sign * value), buffer);
    } else {
      MovePack<kUnit == Unit::kReversedPack>(grid, sign, memory, buffer);
    }
  }

  // The lanes of `d`, from values that lie `step` apart.
  template <typename D>
  static HWY_INLINE hn::Vec<D> Load(D d, const std::byte* from,
                                    int64_t step = sizeof(Stored)) {
    if constexpr (sizeof(Stored) <= sizeof(T)) {
      return Widen<Stored>(d, from);
    } else {
      T lanes[kLanes<T>];
      for (size_t i = 0; i < hn::MaxLanes(d); ++i) {
        lanes[i] =
            static_cast<T>(*reinterpret_cast<const Stored*>(from + i * step));
      }
      return hn::LoadU(d, lanes);
    }
  }

  template <typename D>
  static HWY_INLINE void MoveReals(D d, T sign, std::byte* memory,
                                   std::byte* buffer) {
    if constexpr (kLoad) {
      Narrow<T>(Load(d, memory) * hn::Set(d, sign), buffer);
    } else {
      Narrow<Stored>(Widen<T>(d, buffer) * hn::Set(d, sign), memory);
    }
  }

  template <bool kReversed>
  static HWY_INLINE void MovePack(const Grid& grid, T sign, std::byte* memory,
                                  std::byte* buffer) {
    Pack<T> z = kLoad ? LoadInterleaved<T, Stored>(memory)
                      : LoadSplit<T>(buffer, grid.buffer_step);
    z.im *= sign;
    if constexpr (kReversed) z = Reversed<T>(z);
    if constexpr (kLoad) {
      StoreSplit<T>(z, buffer, grid.buffer_step);
    } else {
      StoreInterleaved<T, Stored>(z, memory);
    }
  }

  static HWY_INLINE void MoveReversed(T sign, std::byte* memory,
                                      std::byte* buffer) {
    const Tag<T> d;
    if constexpr (kLoad) {
      StoreVector<T>(hn::Reverse(d, Load(d, memory)) * hn::Set(d, sign),
                     buffer);
    } else {
      Narrow<Stored>(hn::Reverse(d, LoadVector<T>(buffer)) * hn::Set(d, sign),
                     memory);
    }
  }

  static HWY_INLINE void MoveWoven(const Grid& grid, T sign, std::byte* memory,
                                   std::byte* buffer) {
    Pack<T> z = kLoad ? LoadInterleaved<T, Stored>(memory)
                      : LoadSplit<T>(buffer, grid.buffer_step);
    z.re *= grid.negate_even ? T{-1} : T{1};
    z.im = hn::Reverse(Tag<T>(), Vector<T>{z.im * sign}).raw;
    if constexpr (kLoad) {
      StoreSplit<T>(z, buffer, grid.buffer_step);
    } else {
      StoreInterleaved<T, Stored>(z, memory);
    }
  }

  template <int kPieces>
  static HWY_INLINE Vector<T> Gather(const std::byte* from, int64_t step) {
    return Converted<T>(
        LoadPieces<kPieces>(hn::Rebind<Stored, Tag<T>>(), from, step));
  }

  // Two loads and a shuffle in place of a gather. The second load starts early,
  // so that it ends with the last value.
  static HWY_INLINE Vector<T> EveryOther(const std::byte* from) {
    const Tag<T> d;
    const Vector<T> early =
        Widen<Stored>(d, from + (kLanes<T> - 1) * sizeof(Stored));
    return hn::ConcatEven(d, hn::DupOdd(early), Widen<Stored>(d, from));
  }

  template <int kPieces>
  static HWY_INLINE void Scatter(Vector<T> vector, std::byte* to,
                                 int64_t step) {
    StorePieces<kPieces>(Converted<Stored>(vector), to, step);
  }

  static HWY_INLINE void MoveSpreadVector(const Grid& grid, Vector<T> sign,
                                          std::byte* memory,
                                          std::byte* buffer) {
    const int64_t step = grid.memory_step;
    if constexpr (sizeof(Stored) > sizeof(T)) {
      StoreVector<T>(Load(Tag<T>(), memory, step) * sign, buffer);
    } else if constexpr (kLoad) {
      StoreVector<T>((step == int64_t{2 * sizeof(Stored)}
                          ? EveryOther(memory)
                          : Gather<kLanes<T>>(memory, step)) *
                         sign,
                     buffer);
    } else {
      Scatter<kLanes<T>>(LoadVector<T>(buffer) * sign, memory, step);
    }
  }

  static HWY_INLINE void MoveSpreadPack(const Grid& grid, T sign,
                                        std::byte* memory, std::byte* buffer) {
    constexpr int kHalf = kLanes<T> / 2;
    const int64_t step = grid.memory_step;
    if constexpr (kLoad) {
      const Pack<T> z =
          Deinterleave<T>(Gather<kHalf>(memory, step),
                          Gather<kHalf>(memory + kHalf * step, step));
      StoreSplit<T>({z.re, z.im * sign}, buffer, grid.buffer_step);
    } else {
      const Pack<T> z = LoadSplit<T>(buffer, grid.buffer_step);
      Vector<T> low;
      Vector<T> high;
      Interleave<T>(Vector<T>{z.re}, Vector<T>{z.im * sign}, low, high);
      Scatter<kHalf>(low, memory, step);
      Scatter<kHalf>(high, memory + kHalf * step, step);
    }
  }

  static HWY_INLINE void MoveStrip(const Grid& grid, std::byte* memory,
                                   std::byte* buffer) {
    const int64_t row = grid.memory_step;
    Vector<T> strip[kStripLanes<T>];
    if constexpr (kLoad) LoadStrip<T, Stored>(memory, row, strip);
    NDFFT_UNROLLED for (int i = 0; i < kStripLanes<T>; ++i) {
      if constexpr (kLoad) {
        StoreVector<T>(strip[i], buffer + i * grid.buffer_step);
      } else {
        strip[i] = LoadVector<T>(buffer + i * grid.buffer_step);
      }
    }
    if constexpr (!kLoad) StoreStrip<T, Stored>(strip, memory, row);
  }

  // Pairs of bf16s take half the shuffles, and none to be converted.
  static HWY_INLINE void MoveSquareOfWords(const Grid& grid, std::byte* memory,
                                           std::byte* buffer) {
    constexpr int kWords = kStripLanes<float>;
    const int64_t row = grid.memory_step;
    const int64_t step = grid.buffer_step;
    NDFFT_UNROLLED for (int first = 0; first < kLanes<T> / 2; first += kWords) {
      std::byte* const words = memory + first * sizeof(float);
      Vector<float> strip[kWords];
      if constexpr (kLoad) LoadStrip<float, float>(words, row, strip);
      NDFFT_UNROLLED for (int i = 0; i < kWords; ++i) {
        std::byte* const pair = buffer + 2 * step * (first + i);
        if constexpr (kLoad) {
          StoreSplit<float>(FromBF16Words(strip[i]), pair, step);
        } else {
          strip[i] = ToBF16Words(LoadSplit<float>(pair, step));
        }
      }
      if constexpr (!kLoad) StoreStrip<float, float>(strip, words, row);
    }
  }

  // Halves of vectors go to and from memory, which saves a round of shuffles.
  static HWY_INLINE void MoveSquare(const Grid& grid, std::byte* memory,
                                    std::byte* buffer) {
    constexpr int kSide = HWY_MAX(kLanes<T> / 2, kStripLanes<T>);
    constexpr int kPieces = kLanes<T> / kSide;
    const int64_t row = grid.memory_step;
    NDFFT_UNROLLED for (int piece = 0; piece < kPieces; ++piece) {
      Vector<T> rows[kSide];
      NDFFT_UNROLLED for (int i = 0; i < kSide; ++i) {
        rows[i] = kLoad ? Gather<kPieces>(memory + i * row, kSide * row)
                        : LoadVector<T>(buffer + i * grid.buffer_step);
      }
      Transpose<T, kSide>(rows);
      NDFFT_UNROLLED for (int i = 0; i < kSide; ++i) {
        if constexpr (kLoad) {
          StoreVector<T>(rows[i], buffer + i * grid.buffer_step);
        } else {
          Scatter<kPieces>(rows[i], memory + i * row, kSide * row);
        }
      }
      memory += kSide * sizeof(Stored);
      buffer += kSide * grid.buffer_step;
    }
  }
};

template <typename T, typename Stored, bool kLoad>
Movers MoversOf() {
  using M = UnitMover<T, Stored, kLoad>;
  if constexpr (sizeof(Stored) > sizeof(T)) {
    // Only a window is wider than the arithmetic. It is real, and the same for
    // all lines.
    Movers movers;
    movers[Unit::kReal] = M::template Move<Unit::kReal>;
    movers[Unit::kVector] = M::template Move<Unit::kVector>;
    movers[Unit::kSpreadVector] = M::template Move<Unit::kSpreadVector>;
    movers[Unit::kReversedVector] = M::template Move<Unit::kReversedVector>;
    movers[Unit::kBroadcast] = M::template Move<Unit::kBroadcast>;
    return movers;
  } else {
    return {{M::template Move<Unit::kReal>, M::template Move<Unit::kComplex>,
             M::template Move<Unit::kVector>, M::template Move<Unit::kPack>,
             M::template Move<Unit::kReversedPack>,
             M::template Move<Unit::kSquare>, M::template Move<Unit::kStrip>,
             M::template Move<Unit::kSpreadVector>,
             M::template Move<Unit::kSpreadPack>,
             M::template Move<Unit::kReversedVector>,
             M::template Move<Unit::kWoven>,
             kLoad ? M::template Move<Unit::kBroadcast> : nullptr}};
  }
}

template <typename T>
void AddMoversOf(Kernels& kernels) {
  using internal::Precision;
  const auto add = [&]<typename Stored>(Precision stored, Stored /*type*/) {
    kernels.loads[stored] = MoversOf<T, Stored, true>();
    if constexpr (!std::is_integral_v<Stored> && sizeof(Stored) <= sizeof(T)) {
      kernels.stores[stored] = MoversOf<T, Stored, false>();
    }
  };
  add(Precision::kF16, hwy::float16_t{});
  add(Precision::kBF16, hwy::bfloat16_t{});
  add(Precision::kF32, float{});
  add(Precision::kF64, double{});
  add(Precision::kI8, int8_t{});
  add(Precision::kU8, uint8_t{});
  add(Precision::kI16, int16_t{});
  add(Precision::kU16, uint16_t{});
}

}  // namespace

void AddMovers(Kernels& kernels) {
  if (kernels.precision == internal::Precision::kF64) {
    AddMoversOf<double>(kernels);
  } else {
    AddMoversOf<float>(kernels);
  }
}

}  // namespace ndfft::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
