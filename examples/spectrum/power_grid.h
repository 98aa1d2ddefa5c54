#ifndef NDFFT_EXAMPLES_SPECTRUM_POWER_GRID_H_
#define NDFFT_EXAMPLES_SPECTRUM_POWER_GRID_H_

#include <cstdint>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "ndfft/examples/common/heat_map.h"
#include "ndfft/tensor/tensor.h"

namespace ndfft::examples {

struct GridSize {
  int columns;
  int rows;
};

// The mean power of a spectrum's bins, in no more cells than a picture has
// pixels. Averaging decibels instead would lose a narrow peak.
class PowerGrid {
 public:
  // For a spectrum of `columns` by `rows`.
  PowerGrid(int64_t columns, int64_t rows, GridSize most);

  // Adds the columns from `first` on, as [channels, columns, rows] of f32
  // powers or c64 amplitudes.
  absl::Status Add(const Tensor& spectra, int64_t first);

  // In dB below the peak, and no lower than `floor`.
  absl::StatusOr<HeatMap> ToDecibels(float floor) const;

 private:
  struct Cell {
    double power = 0;
    double bins = 0;
  };

  template <typename T>
  absl::Status AddAs(const Tensor& spectra, int64_t first);

  int64_t all_columns_;
  int64_t columns_;
  int64_t rows_;
  std::vector<Cell> cells_;
};

}  // namespace ndfft::examples

#endif  // NDFFT_EXAMPLES_SPECTRUM_POWER_GRID_H_
