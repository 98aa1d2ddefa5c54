// The tables of a sweep. Plans that need equal ones share them. Each function
// is thread-safe, and returns ResourceExhausted if memory is short.

#ifndef NDFFT_FFT_CPU_RUN_SHARED_TABLES_H_
#define NDFFT_FFT_CPU_RUN_SHARED_TABLES_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "ndfft/fft/cpu/kernel/dft.h"
#include "ndfft/fft/cpu/model/tiling.h"
#include "ndfft/fft/ir/element.h"
#include "ndfft/fft/ir/memory.h"
#include "ndfft/fft/math/tables.h"

namespace ndfft::cpu {

using Table = std::shared_ptr<const internal::HostTable>;

// The size of each table that a plan holds, by its address.
using TableSizes = absl::flat_hash_map<const void*, size_t>;

template <typename T>
void ListTable(const std::shared_ptr<const T>& table, TableSizes& sizes) {
  if (table != nullptr) sizes[table.get()] = table->bytes();
}

absl::StatusOr<std::shared_ptr<const Dft>> SharedDft(const Kernels& kernels,
                                                     Lanes lanes,
                                                     int64_t length, Fold fold,
                                                     bool halves);

// The table of Pairings, for a real `length`.
absl::StatusOr<Table> SharedPairTable(
    const Kernels& kernels, Lanes lanes, int64_t length,
    const std::optional<internal::Wave>& weights);

// Twiddles::fine followed by Twiddles::coarse, for `length`.
absl::StatusOr<Table> SharedTwiddleRoots(int64_t length);
int TwiddleShift(int64_t length);

// Twiddles::lanes, for `points` packs.
absl::StatusOr<Table> SharedLaneTwiddles(const Tiling& tiling, int64_t points,
                                         int64_t length);

absl::StatusOr<Table> SharedChirp(int64_t length,
                                  internal::Precision precision);

// The entries of `memory`, or null unless it is a table.
absl::StatusOr<Table> SharedEntries(const internal::Memory& memory);

}  // namespace ndfft::cpu

#endif  // NDFFT_FFT_CPU_RUN_SHARED_TABLES_H_
