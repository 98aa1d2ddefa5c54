#ifndef NDFFT_FFT_CPU_KERNEL_FOLD_H_
#define NDFFT_FFT_CPU_KERNEL_FOLD_H_

#include <algorithm>
#include <cstdint>

#include "ndfft/fft/cpu/kernel/kernels.h"

namespace ndfft::cpu {

inline int64_t CountGroups(int64_t count, int64_t size) {
  return (count + size - 1) / size;
}

// Where group `index` starts. The last may overlap the one before.
inline int64_t GroupStart(int64_t index, int64_t count, int64_t size) {
  return std::max<int64_t>(0, std::min(index * size, count - size));
}

// To be transformed along itself, a line is folded into rows, at least as many
// as it has lanes. Its DFT is one down the rows, with the lanes along them;
// twiddles and a transposition; and one within the rows.
//
// If a row just fills the line's lanes, the last three steps are one, the cross
// stage. Any other row is turned through a second buffer. A short line may also
// stay one row, which is multiplied by its matrix.
struct Fold {
  int64_t width = 1;  // The points of a row.
  int lines = 1;      // Those that share the lanes: 1, 2 or 4.

  bool Crosses(const Kernels& kernels) const {
    return width * lines == kernels.lanes;
  }
};

inline bool FitsMatrix(const Kernels& kernels, int64_t length) {
  return length / 2 >= kernels.lanes && length <= kLongestMatrixLine;
}

// Whether a DFT can have even radices at both ends, whose butterflies then take
// half their packs from each half of a column.
inline bool TakesHalves(const Kernels& kernels, Lanes lanes, int64_t length,
                        Fold fold = {}) {
  if (lanes != Lanes::kAlong) return lanes == Lanes::kAcross && length % 4 == 0;
  return length / fold.width % 2 == 0 &&
         (fold.Crosses(kernels) ||
          (fold.width > kernels.lanes && fold.width % 4 == 0));
}

// The kernels that do a whole DFT with no buffer, by the input's format.
inline ByFormat<WholeDft> WholeDfts(const Kernels& kernels, Lanes lanes,
                                    int64_t length, Fold fold = {}) {
  const int64_t packs = length / fold.width;
  if (packs > kLargestRadix) return {};
  if (lanes == Lanes::kAcross) return kernels.radices[packs].across;
  if (lanes == Lanes::kRows) return kernels.radices[packs].rows;
  if (fold.Crosses(kernels)) return kernels.cross(fold.lines).whole[packs];
  ByFormat<WholeDft> whole;
  if (packs == 1) std::ranges::fill(whole.values, kernels.matrix);
  return whole;
}

inline bool IsWhole(const Kernels& kernels, Lanes lanes, int64_t length,
                    Fold fold) {
  return WholeDfts(kernels, lanes, length, fold)[Format::kInterleaved] !=
         nullptr;
}

}  // namespace ndfft::cpu

#endif  // NDFFT_FFT_CPU_KERNEL_FOLD_H_
