#include "ndfft/fft/options.h"

#include <cstddef>
#include <initializer_list>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "ndfft/tensor/layout.h"

namespace ndfft {
namespace {

template <typename Enum>
std::string NameOf(Enum value, std::initializer_list<const char*> names) {
  const auto index = static_cast<size_t>(value);
  if (index < names.size()) return names.begin()[index];
  return absl::StrCat(static_cast<int>(value));
}

}  // namespace

FftNorm ReverseNormalization(FftNorm norm) {
  if (norm == FftNorm::kBackward) return FftNorm::kForward;
  if (norm == FftNorm::kForward) return FftNorm::kBackward;
  return norm;
}

std::string ToString(FftKind kind) {
  return NameOf(kind,
                {"kComplexForward", "kComplexInverse", "kRealForward",
                 "kRealInverse", "kHermitianForward", "kHermitianInverse"});
}

std::string ToString(FftNorm norm) {
  return NameOf(norm, {"kBackward", "kForward", "kOrtho", "kNone"});
}

std::string ToString(FftEngine engine) {
  return NameOf(engine, {"kAuto", "kFused", "kCufft"});
}

std::string ToString(FftCentering centering) {
  return NameOf(centering, {"kNone", "kSpectrum", "kSignal", "kBoth"});
}

std::string ToString(const FftOptions& options) {
  std::string text = absl::StrFormat(
      "{axes %s, lengths %s, modes %s, norm %v, engine %v",
      internal::FormatDims(options.axes), internal::FormatDims(options.lengths),
      internal::FormatDims(options.modes), options.norm, options.engine);
  if (options.centering != FftCentering::kNone) {
    absl::StrAppend(&text, ", centering ", options.centering);
  }
  if (options.precision) {
    absl::StrAppend(&text, ", precision ", *options.precision);
  }
  return text + "}";
}

}  // namespace ndfft
