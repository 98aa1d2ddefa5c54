// Divides what a sweep's ports ask for between the DFT's own kernels, which do
// a few rearrangements at no cost, and the copies that do all the others.

#ifndef NDFFT_FFT_CPU_MODEL_ENDS_H_
#define NDFFT_FFT_CPU_MODEL_ENDS_H_

#include <algorithm>
#include <cstdint>
#include <optional>

#include "ndfft/fft/cpu/kernel/fold.h"
#include "ndfft/fft/cpu/kernel/kernels.h"
#include "ndfft/fft/ir/pass.h"

namespace ndfft::cpu {

// How the DFT finds its points among the values at one end.
struct Order {
  enum class Kind {
    kNatural,
    kSwapped,    // The second half comes first.
    kWoven,      // As internal::Weave. Only across lines.
    kOnePart,    // As Kernels::even_pairings or odd_pairings has them.
    kCosines,    // Weighted, as Kernels::cosine_pairings has them.
    kReflected,  // Weighted, as Kernels::reflections has them.
  };

  Kind kind = Kind::kNatural;
  // Whether the placement is that of a sine transform, with its other signs and
  // frequencies.
  bool sine = false;

  bool is_weighted() const {
    return kind == Kind::kCosines || kind == Kind::kReflected;
  }
  // Whether a step takes the entries as reals, in compute precision.
  bool has_reals() const { return is_weighted() || kind == Kind::kOnePart; }
  bool needs_halves() const {
    return kind == Kind::kSwapped || kind == Kind::kWoven;
  }
};

// A port, with what a sweep does there.
struct End {
  internal::Port port = {};  // Less what `order` does.
  int64_t points = 1;
  bool stores = false;
  bool real = false;     // Points 2j and 2j + 1 are the parts of value j.
  bool weighed = false;  // The points meet a factor on their way.
  bool factor = false;   // They are one.
  // Which of a line's offsets applies to each plane, if any.
  int64_t internal::Strides::* roles[2] = {};
  Order order = {};

  // The points that factors cover. Those that have no entries need none, and
  // are about half of Bluestein's.
  int64_t weighed_points() const {
    const int64_t held =
        CountGroups(PositionLimit(port.placement), port.placement.step);
    return factor ? points : std::min(points, held);
  }

  // How far apart, in elements, neighbouring lines of `loop` lie. Not for a
  // factor.
  int64_t Distance(const internal::Loop& loop) const {
    return stores ? TargetDistance(port, loop) : SourceDistance(port, loop);
  }

  int64_t Offset(const internal::Strides& line, int plane = 0) const {
    return roles[plane] == nullptr ? 0 : line.*roles[plane];
  }
};

struct Ends {
  End source;
  End target;
};

// The format in which kernels could take the memory at `end`, if its strides
// and its placement suited them.
std::optional<Format> FormatOf(const End& end, const Kernels& kernels,
                               Lanes lanes);

// The length of the complex DFT within a sweep.
inline int64_t DftLength(const internal::Sweep& sweep) {
  return sweep.length / (sweep.domain == internal::Domain::kComplex ? 1 : 2);
}

Ends EndsOf(const internal::Sweep& sweep, const Kernels& kernels, Lanes lanes,
            Fold fold = {});

// Whether a sweep is nothing but the DFT of whole lines, with a scale and
// conjugations. Its real points are real elements, and its complex ones are
// interleaved.
bool IsPlain(const internal::Sweep& sweep, const Ends& ends);

}  // namespace ndfft::cpu

#endif  // NDFFT_FFT_CPU_MODEL_ENDS_H_
