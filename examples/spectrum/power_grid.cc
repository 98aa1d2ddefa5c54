#include "ndfft/examples/spectrum/power_grid.h"

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstdint>
#include <vector>

#include "ndfft/runtime/status_macros.h"

namespace ndfft::examples {
namespace {

double Power(float power) { return power; }
double Power(std::complex<float> amplitude) { return std::norm(amplitude); }

// The level below which a tenth of them lie.
float LowestDecile(std::vector<float> levels) {
  const auto at = levels.begin() + std::ssize(levels) / 10;
  std::ranges::nth_element(levels, at);
  return *at;
}

}  // namespace

PowerGrid::PowerGrid(int64_t columns, int64_t rows, GridSize most)
    : all_columns_(columns),
      columns_(std::min<int64_t>(columns, most.columns)),
      rows_(std::min<int64_t>(rows, most.rows)),
      cells_(columns_ * rows_) {}

template <typename T>
absl::Status PowerGrid::AddAs(const Tensor& spectra, int64_t first) {
  NDFFT_ASSIGN_OR_RETURN(const std::vector<T> bins, spectra.ToHost<T>());
  const int64_t columns = spectra.shape()[1];
  const int64_t rows = spectra.shape()[2];
  for (int64_t line = 0; line < spectra.shape()[0] * columns; ++line) {
    const int64_t column = (first + line % columns) * columns_ / all_columns_;
    for (int64_t row = 0; row < rows; ++row) {
      Cell& cell = cells_[column * rows_ + row * rows_ / rows];
      cell.power += Power(bins[line * rows + row]);
      ++cell.bins;
    }
  }
  return absl::OkStatus();
}

absl::Status PowerGrid::Add(const Tensor& spectra, int64_t first) {
  return IsComplex(spectra.dtype()) ? AddAs<std::complex<float>>(spectra, first)
                                    : AddAs<float>(spectra, first);
}

absl::StatusOr<HeatMap> PowerGrid::ToDecibels(float floor) const {
  double peak = 0;
  for (const Cell& cell : cells_) {
    if (!std::isfinite(cell.power)) {
      return absl::OutOfRangeError("the power is too great for a float");
    }
    peak = std::max(peak, cell.power / cell.bins);
  }
  HeatMap map = {.columns = columns_, .rows = rows_};
  for (const Cell& cell : cells_) {
    const double share = peak > 0 ? cell.power / cell.bins / peak : 0;
    map.values.push_back(
        std::max(static_cast<float>(10 * std::log10(share)), floor));
  }
  map.colour = {std::min(LowestDecile(map.values), -40.0F), 0, "dB"};
  return map;
}

}  // namespace ndfft::examples
