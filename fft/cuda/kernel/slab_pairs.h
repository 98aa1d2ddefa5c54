// The step between the bins of a real tile and those of the complex one that
// stands for it. It takes column c of a row together with column n - c of the
// row's mirror image.

#ifndef NDFFT_FFT_CUDA_KERNEL_SLAB_PAIRS_H_
#define NDFFT_FFT_CUDA_KERNEL_SLAB_PAIRS_H_

#include "ndfft/fft/cuda/kernel/slab_config.h"
#include "ndfft/fft/cuda/kernel/slab_end.h"
#include "ndfft/fft/cuda/kernel/spot.h"
#include "ndfft/fft/cuda/kernel/values.h"
#include "ndfft/fft/math/butterfly.h"

namespace ndfft::gpu {

// Pairs `kCount` columns from `kFrom` on, with `kAcross` threads to a row. A
// thread takes the same few columns in each of its rows, so that it locates
// every row and every column just once.
template <const SlabConfig& kConfig, int kFrom, int kCount, int kAcross>
class Pairing {
 public:
  NDFFT_INLINE explicit Pairing(const SlabJob& job) : job_(job) {
    constexpr bool kAllSeated = kRowThreads * kAcross == kConfig.threads;
    const bool seated = kAllSeated || ThreadIndex() < kRowThreads * kAcross;
    const unsigned rank = ThreadIndex() / kInner % kAcross;
    NDFFT_UNROLL
    for (int turn = 0; turn < kTurns; ++turn) {
      const int column = kFrom + static_cast<int>(rank) + turn * kAcross;
      const bool exists =
          seated && ((turn + 1) * kAcross <= kCount || column < kFrom + kCount);
      constexpr int kRoots = kConfig.real_twiddles;
      columns_[turn] = {column, exists,
                        Row::template SharedAlong<kHalved>(column),
                        Row::template SharedAlong<kHalved>(kPoints - column),
                        ReadTable<Real>(job.arguments.twiddles,
                                        kRoots + (exists ? column : 0))};
    }
  }

  // From shared memory to the target.
  NDFFT_INLINE void Unpack() const {
    const auto load = [&](const Row& row, Value* x) NDFFT_INLINE_LAMBDA {
      const Pair<Real>* own = Cells(row.Shared());
      const Pair<Real>* mirror = Cells(row.SharedInMirror(Mirror(row)));
      ForColumns(x, [&](const Column& column, Value* z) NDFFT_INLINE_LAMBDA {
        z[0] = ReadTwo<Space::kShared>(own + column.cell);
        z[1] = ReadTwo<Space::kShared>(mirror + column.mirror_cell);
      });
    };
    const auto store = [&](const Row& row, Value* x) NDFFT_INLINE_LAMBDA {
      const Target own(job_, row.Bin());
      const Target mirror(job_, Mirror(row));
      ForColumns(x, [&](const Column& column, Value* z) NDFFT_INLINE_LAMBDA {
        internal::UnpackSpectrum(z[0], z[1], column.root);
        own.Store(column.index, ScaledFor<kConfig>(job_, z[0]));
        if (kFrom != 0) return;  // The mirror row stores its own middle.
        mirror.Store(kPoints - column.index, ScaledFor<kConfig>(job_, z[1]));
      });
    };
    ForRows<1>(load, store, Nothing());
  }

  // From the source to shared memory.
  NDFFT_INLINE void Pack(const auto& loading) const {
    const auto load = [&](const Row& row, Value* x) NDFFT_INLINE_LAMBDA {
      const Source own(job_, row.Bin());
      const Source mirror(job_, Mirror(row));
      ForColumns(x, [&](const Column& column, Value* z) NDFFT_INLINE_LAMBDA {
        z[0] = own.Load(column.index);
        z[1] = mirror.Load(kPoints - column.index);
        if constexpr (kFrom == 0) {
          // Only the Hermitian part of the first and the last column counts.
          z[0] = Scaled(z[0] + Conj(mirror.Load(0)), Real{0.5});
          z[1] = Scaled(z[1] + Conj(own.Load(kPoints)), Real{0.5});
        }
      });
    };
    const auto store = [&](const Row& row, Value* x) NDFFT_INLINE_LAMBDA {
      Pair<Real>* own = Cells(row.Shared());
      Pair<Real>* mirror = Cells(row.SharedInMirror(Mirror(row)));
      ForColumns(x, [&](const Column& column, Value* z) NDFFT_INLINE_LAMBDA {
        internal::PackSpectrum(z[0], z[1], column.root);
        WriteTwo<Space::kShared>(own + column.cell, z[0]);
        if (kFrom != 0 && 2 * column.index != kPoints) {
          WriteTwo<Space::kShared>(mirror + column.mirror_cell, z[1]);
        }
      });
    };
    ForRows<kConfig.held>(load, store, loading);
  }

 private:
  using Real = TypeOf<kConfig.precision>;
  using Value = Complex<Real>;
  using Row = Spot<kConfig, /*kInHead=*/false>;
  using Source = Cursor<kConfig, kConfig.source, true, kConfig.halved>;
  using Target = Cursor<kConfig, kConfig.target, false, kConfig.halved>;

  static constexpr int kHalved = kConfig.halved;
  static constexpr int kPoints = kConfig.Points(kHalved);
  static constexpr int kTurns = (kCount + kAcross - 1) / kAcross;
  static constexpr unsigned kInner = kAcross > 1 ? kConfig.InterleavedRows()
                                                 : 1;
  static constexpr int kRowThreads =
      kConfig.threads / (kInner * kAcross) * kInner;

  struct Column {
    int index;
    bool exists;
    int cell;  // From the start of a row in shared memory.
    int mirror_cell;
    Value root;
  };

  static NDFFT_INLINE Pair<Real>* Cells(int offset) {
    return static_cast<Pair<Real>*>(SharedMemory()) + offset;
  }

  template <int... a>
  static NDFFT_INLINE Point Mirror(const Point& row, Indices<a...>) {
    return {{(kFixed<a == kConfig.item_axis> || row.at[a] == 0
                  ? row.at[a]
                  : kFixed<kConfig.Points(a)> - row.at[a])...}};
  }

  static NDFFT_INLINE Point Mirror(const Row& row) {
    return Mirror(row.Bin(), Range<kConfig.axes>());
  }

  template <int kHeld>
  NDFFT_INLINE void ForRows(const auto& load, const auto& store,
                            const auto& loading) const {
    const unsigned thread = ThreadIndex();
    TakeTurns<Row, Value, kConfig.Rows(), kRowThreads, 2 * kTurns, kHeld>(
        thread / (kInner * kAcross) * kInner + thread % kInner, job_.part, load,
        [](const Row&, Value*) {}, store, loading, Nothing());
  }

  NDFFT_INLINE void ForColumns(Value* x, const auto& body) const {
    NDFFT_UNROLL
    for (int turn = 0; turn < kTurns; ++turn) {
      if (columns_[turn].exists) body(columns_[turn], x + 2L * turn);
    }
  }

  const SlabJob& job_;
  Column columns_[kTurns];
};

// The first column and the middle one pair with themselves. One of them goes
// with the others, and one is left over.
template <const SlabConfig& kConfig>
NDFFT_INLINE void PairBins(const SlabJob& job, const auto& loading) {
  constexpr int kPoints = kConfig.Points(kConfig.halved);
  constexpr int kCount = kConfig.paired_columns();
  constexpr int kAcross = kConfig.column_threads;
  if constexpr (kConfig.backwards) {
    Pairing<kConfig, 1, kCount, kAcross>(job).Pack(loading);
    Pairing<kConfig, 0, 1, 1>(job).Pack(Nothing());
  } else {
    Pairing<kConfig, 0, kCount, kAcross>(job).Unpack();
    if constexpr (kPoints % 2 == 0) {
      Pairing<kConfig, kPoints / 2, 1, 1>(job).Unpack();
    }
  }
}

}  // namespace ndfft::gpu

#endif  // NDFFT_FFT_CUDA_KERNEL_SLAB_PAIRS_H_
