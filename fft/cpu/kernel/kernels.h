// The vector code of the CPU engine, as a table of functions for each
// instruction set and precision. Everything else is compiled just once.
//
// Kernels work on packs: a vector of real parts and one of imaginary parts.
// The lanes of a pack lie either across lines, and hold the same point of each,
// or along one line, and hold neighbouring points. A column is the packs of one
// such group of lines, or of that one line. All distances are in bytes.

#ifndef NDFFT_FFT_CPU_KERNEL_KERNELS_H_
#define NDFFT_FFT_CPU_KERNEL_KERNELS_H_

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "absl/types/span.h"
#include "ndfft/fft/cpu/kernel/prefetch.h"
#include "ndfft/fft/ir/element.h"
#include "ndfft/fft/math/complex.h"

namespace ndfft::cpu {

inline constexpr int64_t kCacheLineBytes = 64;

constexpr int64_t WholeCacheLines(int64_t bytes) {
  return (bytes + kCacheLineBytes - 1) / kCacheLineBytes * kCacheLineBytes;
}

enum class Lanes {
  kAcross,
  kAlong,
  kRows,  // Across, but only in registers. In memory a column is one line.
};

// How a pack lies in memory. The first two are in compute precision, and the
// last three have the parts of each value together.
enum class Format { kSplit, kInterleaved, kF16, kBF16 };

// An array that is indexed by an enum.
template <typename Enum, Enum kLast, typename T>
struct EnumArray {
  T& operator[](Enum key) { return values[static_cast<int>(key)]; }
  const T& operator[](Enum key) const { return values[static_cast<int>(key)]; }

  T values[static_cast<int>(kLast) + 1] = {};
};
template <typename T>
using ByFormat = EnumArray<Format, Format::kBF16, T>;

// Where the packs of a few columns lie.
struct View {
  // How the second half of a column differs from the first. The flags are only
  // for kSplit.
  struct Half {
    int64_t shift = 0;       // Of every address.
    bool backwards = false;  // `imag` and `next` count downwards.
    bool negated = false;

    bool operator==(const Half&) const = default;
  };

  std::byte* data = nullptr;
  int64_t imag = 0;    // From the first half of a pack to the second.
  int64_t next = 0;    // From one pack of a column to the next.
  int64_t column = 0;  // From one column to the next.
  Format format = Format::kSplit;
  bool conjugate = false;  // When read, and when written.
  bool shared = false;     // Factors only: a pack is one value for all lanes.
  double scale = 1;        // When written.
  Half second = {};        // Only for the ends of a DFT that TakesHalves.

  View At(std::byte* address) const {
    View view = *this;
    view.data = address;
    return view;
  }
};

inline View Conjugated(View view) {
  view.conjugate = !view.conjugate;
  return view;
}

// How many packs a kernel works on.
struct Extent {
  int64_t packs = 1;
  int64_t columns = 1;
};

// How many packs a product covers. Along a line, the last pack starts `overlap`
// points early, so that it ends with the line.
struct ProductExtent {
  int64_t packs = 1;
  int64_t columns = 1;
  int64_t overlap = 0;
};

// One stage of a DFT by decimation in time. It joins DFTs of `span` packs into
// ones that are `radix` times as long.
struct Stage {
  int radix = 1;
  int64_t span = 1;
  const void* twiddles = nullptr;
  const void* matrix = nullptr;  // Only for a large prime.
};

// The buffer in which the stages work in place.
struct Work {
  std::byte* data = nullptr;
  Extent extent = {};
  int64_t column = 0;
  const int32_t* places = nullptr;  // The offset of each pack in its column.
  const int32_t* order = nullptr;   // The same for each first butterfly.
  Prefetch* prefetch = nullptr;
  const void* table = nullptr;  // For a whole DFT along lines.
};

using StoringStage = void (*)(const Stage& stage, const Work& work,
                              const View& out);

// All the stages as one, with no buffer, for a column of as many packs as the
// radix. It stores each column before it loads the next.
using WholeDft = void (*)(const View& in, const Work& work, const View& out);

struct RadixKernels {
  ByFormat<void (*)(const View& in, const Work& work)> first = {};
  void (*middle)(const Stage& stage, const Work& work) = nullptr;
  ByFormat<StoringStage> last = {};
  // By the input's format; may be null. For rows, the output has the same.
  ByFormat<WholeDft> across = {};
  ByFormat<WholeDft> rows = {};
};

inline constexpr int kLargestRadix = 16;

// For lines whose rows (see fold.h) are as wide as their share of the lanes.
struct CrossKernels {
  // The last stage: a DFT over that share, whose twiddles are packs. May be
  // null if lines share the lanes.
  ByFormat<StoringStage> stage = {};
  // By the count of rows and the format of both ends; may be null.
  std::array<ByFormat<WholeDft>, kLargestRadix + 1> whole = {};
};

// A prime above kLargestRadix has no butterfly of its own, and is multiplied by
// its matrix instead. With h = radix / 2, that has exp(-2 pi i j k / radix) for
// j and k from 1 to h. It is stored by groups of kMatrixGroup values of k, then
// by j, and then by k. The last group is filled up with further values of k.
inline constexpr int kLargestPrime = 199;
inline constexpr int kMatrixGroup = 3;

// A line of up to this many points can be multiplied by its matrix, with the
// bins along the lanes. That takes no passes, and any length of at least twice
// the lanes. The table has a pack for each j from 1 to h = length / 2, for each
// group of bins from 1 to h. The last group may overlap the one before.
inline constexpr int kLongestMatrixLine = 128;

// The factors exp(-2 pi i k phase / n) for pack k of each column.
struct Twiddles {
  // Root j is fine[j % 2^shift] * coarse[j / 2^shift].
  const internal::Complex<double>* fine = nullptr;
  const internal::Complex<double>* coarse = nullptr;
  int shift = 0;
  int64_t phase = 0;         // Of the first line.
  int64_t column_phase = 0;  // What each column adds to it.
  // For each k, a pack of what the lanes add.
  const std::byte* lanes = nullptr;
};

// A rectangle of units to be copied between memory and a buffer.
struct Grid {
  struct Axis {
    int64_t count = 1;
    int64_t memory = 0;
    int64_t buffer = 0;
  };
  int64_t memory = 0;  // The offsets of the first unit.
  int64_t buffer = 0;
  Axis outer = {};
  Axis inner = {};
  // Within a unit: between its rows, and between its vectors or parts.
  int64_t memory_step = 0;
  int64_t buffer_step = 0;
  bool negate = false;  // A complex unit's imaginary part; all of a real one.
  bool negate_even = false;  // In kWoven, where `negate` is for the odd reals.
};

// Shuffles are fastest within blocks of this size.
inline constexpr int kStripBytes = 16;

// What a unit of a grid is.
enum class Unit {
  kReal,
  kComplex,
  kVector,          // As many neighbouring reals as there are lanes.
  kPack,            // As many neighbouring complex values, split in the buffer.
  kReversedPack,    // The same, with the lanes in the opposite order.
  kSquare,          // A vector from each of as many rows, transposed.
  kStrip,           // The same for just kStripBytes of the buffer's type.
  kSpreadVector,    // One real from each of as many rows.
  kSpreadPack,      // One complex value from each, split in the buffer.
  kReversedVector,  // A kVector whose lanes go backwards in memory.
  // Two vectors' worth of reals. The even ones are a vector in the buffer. The
  // odd ones are another, reversed, whose place is the first's mirror image.
  kWoven,
  kBroadcast,  // Loads only: one real for all lanes.
};

// The vectors of a unit that is transposed, for which it prefetches. Else 0.
constexpr int TransposedVectors(Unit unit, int lanes, int real_bytes) {
  if (unit == Unit::kSquare) return lanes;
  return unit == Unit::kStrip ? kStripBytes / real_bytes : 0;
}

using Mover = void (*)(const Grid& grid, std::byte* memory, std::byte* buffer,
                       Prefetch& prefetch);
using Movers = EnumArray<Unit, Unit::kBroadcast, Mover>;

// The steps between the DFT of n / 2 packed points and the n / 2 + 1 bins of a
// real one, as in butterfly.h. `extent.packs` is n / 2 even along a line, and
// `in` and `out` do not overlap. The packed points are in compute precision and
// not conjugated. Neither step scales, so bins come out doubled.
//
// The table has an entry for k = 0, and then for each k from 1 to n / 4: the
// root and, for weighted bins, the weights of bins k and n / 2 - k. Along a
// line those are packs, of which the last may overlap the one before.
struct Pairings {
  using Step = void (*)(const View& in, const std::byte* table, Extent extent,
                        const View& out, Prefetch& prefetch);
  Step unpack = nullptr;
  Step pack = nullptr;
};

struct Kernels {
  const char* name = "";
  internal::Precision precision = internal::Precision::kF32;
  int lanes = 1;
  int real_bytes = 4;

  int64_t vector_bytes() const { return int64_t{lanes} * real_bytes; }
  int64_t pack_bytes() const { return 2 * vector_bytes(); }

  // By radix; null where there is none.
  std::array<RadixKernels, kLargestRadix + 1> radices = {};
  // The middle stage for any larger prime.
  void (*prime)(const Stage& stage, const Work& work) = nullptr;

  // For 1, 2 and 4 lines in the lanes. Several take no split values.
  std::array<CrossKernels, 3> crosses = {};
  const CrossKernels& cross(int lines) const {
    return crosses[std::countr_zero<unsigned>(lines)];
  }
  // For any formats. `work.extent.packs` is the length.
  WholeDft matrix = nullptr;
  // Multiplies the packs of `work` by as many twiddles, and transposes them: a
  // lane becomes a pack of `out`, and the packs become its columns' lanes. If
  // the lanes do not divide them, the last column overlaps the one before.
  void (*turn)(const Work& work, const std::byte* twiddles,
               const View& out) = nullptr;

  // The format in which the stages can take interleaved values from memory.
  std::optional<Format> InterleavedFormat(internal::Precision stored) const {
    if (stored == precision) return Format::kInterleaved;
    const bool f16 = stored == internal::Precision::kF16;
    const Format half = f16 ? Format::kF16 : Format::kBF16;
    if ((f16 || stored == internal::Precision::kBF16) &&
        radices[1].first[half] != nullptr) {
      return half;
    }
    return std::nullopt;
  }

  EnumArray<Lanes, Lanes::kAlong, Pairings> pairings = {};
  // For a cosine transform, whose bins lie in n reals: the real part of bin k
  // in real k, and the imaginary one in real n - k. Their view's `next` leads
  // from one real to the next, and may be negative. Each bin is weighted. As
  // stored, its imaginary part is negated, and bins 0 and n / 2 have none. As
  // loaded, only bin 0 has none.
  EnumArray<Lanes, Lanes::kAlong, Pairings> cosine_pairings = {};
  // For one of type 1, which only unpacks. Its bins are real, or for a sine
  // imaginary: those are negated, and stored from bin 1 to bin n / 2 - 1.
  EnumArray<Lanes, Lanes::kAlong, Pairings> even_pairings = {};
  EnumArray<Lanes, Lanes::kAlong, Pairings> odd_pairings = {};
  // For one of type 4. Packed point j has reals 2 j and n - 1 - 2 j as its
  // parts, and is weighted. Nothing is doubled. The table is that of two more
  // reals, whose weights start one point early.
  EnumArray<Lanes, Lanes::kAlong, Pairings> reflections = {};

  // These three may work in place.
  void (*multiply)(const View& x, const View& factor,
                   const ProductExtent& extent, const View& out,
                   Prefetch& prefetch) = nullptr;
  // Multiplies each real of `x` by the one in its place in `window`.
  void (*taper)(const View& x, const View& window, const ProductExtent& extent,
                const View& out, Prefetch& prefetch) = nullptr;
  void (*twiddle)(const View& in, const Twiddles& twiddles, Extent extent,
                  const View& out, Prefetch& prefetch) = nullptr;

  // By the Precision of the memory.
  EnumArray<internal::Precision, internal::Precision::kU16, Movers> loads = {};
  EnumArray<internal::Precision, internal::Precision::kF64, Movers> stores = {};
};

// The kernels that this processor can run, widest first; never none.
// `precision` is kF32 or kF64.
absl::Span<const Kernels> SupportedKernels(internal::Precision precision);

}  // namespace ndfft::cpu

#endif  // NDFFT_FFT_CPU_KERNEL_KERNELS_H_
