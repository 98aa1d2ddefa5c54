#include "ndfft/examples/common/heat_map.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>

#include "absl/strings/str_format.h"
#include "ndfft/examples/common/font.h"

namespace ndfft::examples {
namespace {

using Colour = std::array<float, 3>;  // From 0 to 255.
using Palette = std::array<Colour, 7>;

constexpr Colour kPaper = {17, 18, 24};
constexpr Colour kInk = {170, 175, 188};
constexpr Palette kEmbers = {{{2, 2, 10},
                              {38, 18, 88},
                              {108, 30, 124},
                              {184, 56, 112},
                              {240, 110, 78},
                              {252, 188, 108},
                              {253, 250, 205}}};
constexpr Palette kIceAndFire = {{{214, 246, 250},
                                  {72, 176, 222},
                                  {40, 80, 160},
                                  {8, 8, 16},
                                  {150, 40, 64},
                                  {238, 124, 56},
                                  {254, 238, 184}}};

constexpr int kZoom = 2;  // Pixels per dot of a glyph.
constexpr int kTick = 6;
constexpr int kLeft = 104;
constexpr int kTop = 48;
constexpr int kRight = 124;
constexpr int kBottom = 52;
constexpr int kBarWidth = 18;

// `level` runs from 0 to 1.
Colour Shade(const Palette& palette, double level) {
  const double at =
      std::clamp(level, 0.0, 1.0) * static_cast<double>(palette.size() - 1);
  const size_t below = std::min(static_cast<size_t>(at), palette.size() - 2);
  Colour colour;
  for (size_t c = 0; c < colour.size(); ++c) {
    colour[c] = std::lerp(palette[below][c], palette[below + 1][c],
                          static_cast<float>(at - static_cast<double>(below)));
  }
  return colour;
}

// Stretches or shrinks each of `lines` lines to `length` by a tent filter, and
// transposes the result. Doing so twice resizes a grid.
std::vector<float> ResizeLines(const std::vector<float>& values, int64_t lines,
                               int length) {
  const int64_t old_length = std::ssize(values) / lines;
  const double step = static_cast<double>(old_length) / length;
  const double radius = std::max(1.0, step);
  std::vector<float> resized(lines * length);
  for (int64_t line = 0; line < lines; ++line) {
    for (int i = 0; i < length; ++i) {
      const double centre = (i + 0.5) * step - 0.5;
      double sum = 0;
      double weights = 0;
      for (auto j = static_cast<int64_t>(std::max(0.0, centre - radius + 1));
           j < old_length && static_cast<double>(j) < centre + radius; ++j) {
        const double weight =
            radius - std::abs(static_cast<double>(j) - centre);
        sum += weight * values[line * old_length + j];
        weights += weight;
      }
      resized[i * lines + line] = static_cast<float>(sum / weights);
    }
  }
  return resized;
}

double Level(const Scale& scale, double value) {
  return (value - scale.low) / (scale.high - scale.low);
}

// Calls `mark(pixel, label)` for round values along `pixels` pixels.
template <typename Mark>
void ForEachTick(const Scale& scale, int pixels, const Mark& mark) {
  const double least = (scale.high - scale.low) / 8;
  const double decade = std::pow(10, std::floor(std::log10(least)));
  const double step = decade * (least <= 2 * decade   ? 2
                                : least <= 5 * decade ? 5
                                                      : 10);
  const int decimals =
      std::max(0, -static_cast<int>(std::floor(std::log10(step) + 1e-9)));
  for (auto i = static_cast<int>(std::ceil(scale.low / step));
       i * step <= scale.high; ++i) {
    mark(static_cast<int>(std::lround(Level(scale, i * step) * (pixels - 1))),
         absl::StrFormat("%.*f", decimals, i * step));
  }
}

// Its origin is the grid's bottom left pixel, and y runs up.
class Canvas {
 public:
  Canvas(int width, int height)
      : image_{kTop + height + kBottom, kLeft + width + kRight} {
    image_.values.resize(image_.height * image_.width * image_.channels);
    Fill(-kLeft, -kBottom, kLeft + width + kRight, kTop + height + kBottom,
         kPaper);
  }

  void Fill(int x, int y, int width, int height, const Colour& colour) {
    for (int64_t up = y + kBottom; up < y + kBottom + height; ++up) {
      for (int64_t right = x + kLeft; right < x + kLeft + width; ++right) {
        if (right < 0 || right >= image_.width) continue;
        const int64_t pixel = (image_.height - 1 - up) * image_.width + right;
        for (int c = 0; c < 3; ++c) {
          image_.values[3 * pixel + c] = colour[c] / 255;
        }
      }
    }
  }

  // `halves` is how many halves of the text lie left of `x`.
  void Write(int x, int y, int halves, std::string_view text) {
    const int dots = static_cast<int>(text.size()) * kGlyphWidth;
    for (int column = 0; column < dots; ++column) {
      for (int row = 0; row < kGlyphHeight; ++row) {
        if (!HasInk(text[column / kGlyphWidth], column % kGlyphWidth, row)) {
          continue;
        }
        Fill(x + kZoom * (column - dots * halves / 2),
             y + kZoom * (kGlyphHeight / 2 - row), kZoom, kZoom, kInk);
      }
    }
  }

  const Image& image() const { return image_; }

 private:
  Image image_;
};

}  // namespace

Image Draw(const HeatMap& map, int width, int height) {
  const Palette& palette = map.is_signed ? kIceAndFire : kEmbers;
  const std::vector<float> pixels =
      ResizeLines(ResizeLines(map.values, map.columns, height), height, width);
  const int bar = width + 20;
  Canvas canvas(width, height);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      canvas.Fill(x, y, 1, 1,
                  Shade(palette, Level(map.colour, pixels[x * height + y])));
    }
    canvas.Fill(bar, y, kBarWidth, 1, Shade(palette, y / (height - 1.0)));
  }
  ForEachTick(map.x, width, [&](int x, std::string_view label) {
    canvas.Fill(x, -kTick, 1, kTick, kInk);
    canvas.Write(x, -4 * kTick, 1, label);
  });
  ForEachTick(map.y, height, [&](int y, std::string_view label) {
    canvas.Fill(-kTick, y, kTick, 1, kInk);
    canvas.Write(-2 * kTick, y, 2, label);
  });
  ForEachTick(map.colour, height, [&](int y, std::string_view label) {
    canvas.Fill(bar + kBarWidth, y, kTick, 1, kInk);
    canvas.Write(bar + kBarWidth + 2 * kTick, y, 0, label);
  });
  canvas.Write(width + kRight - 3 * kTick, -4 * kTick, 2, map.x.unit);
  canvas.Write(-2 * kTick, height + kTop / 2, 2, map.y.unit);
  canvas.Write(bar, height + kTop / 2, 0, map.colour.unit);
  return canvas.image();
}

}  // namespace ndfft::examples
