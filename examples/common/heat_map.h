// Draws a grid of values as colours, with two axes and a colour bar.

#ifndef NDFFT_EXAMPLES_COMMON_HEAT_MAP_H_
#define NDFFT_EXAMPLES_COMMON_HEAT_MAP_H_

#include <cstdint>
#include <string>
#include <vector>

#include "ndfft/examples/common/image.h"

namespace ndfft::examples {

struct Scale {
  double low = 0;
  double high = 1;        // Above `low`.
  std::string unit = {};  // Its letters must be in font.h.
};

struct HeatMap {
  int64_t columns = 1;
  int64_t rows = 1;
  std::vector<float> values = {};  // Finite. By columns, each from the bottom.
  Scale x = {};
  Scale y = {};
  Scale colour = {};
  bool is_signed = false;  // Whether the middle colour is the dark one.
};

// The grid is stretched to `width` by `height` pixels, within a margin.
Image Draw(const HeatMap& map, int width, int height);

}  // namespace ndfft::examples

#endif  // NDFFT_EXAMPLES_COMMON_HEAT_MAP_H_
