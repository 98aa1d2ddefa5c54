#include "ndfft/fft/testing/interpreter.h"

#include <complex>
#include <cstdint>
#include <numbers>
#include <optional>
#include <vector>

#include "ndfft/fft/ir/pass.h"

namespace ndfft::internal {
namespace {

using Exact = long double;  // NOLINT(google-runtime-float): for its bits.
using Value = std::complex<Exact>;
using Line = std::vector<Value>;

Value Root(int64_t k, int64_t n) {
  return std::polar(Exact{1}, -2 * std::numbers::pi_v<Exact> * (k % n) / n);
}

Value Chirp(int64_t p, int64_t length) { return Root(p * p, 2 * length); }

Line Dft(const Line& x) {
  const int64_t n = std::ssize(x);
  Line roots;
  for (int64_t k = 0; k < n; ++k) roots.push_back(Root(k, n));
  Line y(n);
  for (int64_t k = 0; k < n; ++k) {
    for (int64_t j = 0; j < n; ++j) y[k] += x[j] * roots[j * k % n];
  }
  return y;
}

// All n points of a Hermitian sequence, from the first n / 2 + 1.
Line Unfolded(Line x, int64_t n) {
  x.resize(n);
  x[0].imag(0);
  x[n / 2].imag(0);
  for (int64_t k = n / 2 + 1; k < n; ++k) x[k] = std::conj(x[n - k]);
  return x;
}

Line ChirpSpectrumValues(const ChirpSpectrum& table) {
  int64_t padded = 1;
  for (const int64_t factor : table.factors) padded *= factor;
  Line kernel(padded);
  for (int64_t d = 1 - table.inputs; d < table.outputs; ++d) {
    kernel[(d + padded) % padded] = std::conj(Chirp(d, table.length));
  }
  const Line spectrum = Dft(kernel);
  Line values(padded);
  for (int64_t k = 0; k < padded; ++k) {
    int64_t index = 0;
    int64_t rest = k;
    for (const int64_t factor : table.factors) {
      index = index * factor + rest % factor;
      rest /= factor;
    }
    values[index] = spectrum[k] / static_cast<Exact>(padded);
  }
  return values;
}

Strides Offsets(const Loops& loops, int64_t index, Strides sum = {}) {
  for (const auto& [extent, step] : loops) {
    const int64_t i = index % extent;
    index /= extent;
    sum = {sum.source + i * step.source, sum.source_imag + i * step.source_imag,
           sum.target + i * step.target, sum.target_imag + i * step.target_imag,
           sum.filter + i * step.filter, sum.phase + i * step.phase,
           sum.origin + i * step.origin};
  }
  return sum;
}

int64_t Position(const Placement& at, int64_t point, const Strides& line) {
  return at.step > 1 ? point * at.step + line.phase : point;
}

bool IsMirrored(const Placement& at, int64_t p) {
  return at.mirror != 0 && 2 * p > at.length;
}

std::optional<int64_t> Entry(const Placement& at, int64_t p, int64_t origin) {
  if (p >= at.length) return std::nullopt;
  if (at.framed) {
    const int64_t sample = std::abs(p + origin - at.first);
    return sample < at.head ? sample : 2 * (at.head - 1) - sample;
  }
  if (IsMirrored(at, p)) p = at.length - p;
  if (p >= at.first && p < at.first + at.head) return p - at.first;
  if (p >= at.length - at.tail) return at.head + p - (at.length - at.tail);
  return std::nullopt;
}

// What a placement does to a value, on the way in and out alike.
Value Placed(Value z, const Placement& at, int64_t p) {
  if (at.edge_weight != 0 && (p == 0 || 2 * p == at.length)) {
    return z.real() * at.edge_weight;
  }
  return IsMirrored(at, p) ? std::conj(z) : z;
}

template <typename Real>
class Interpreter {
 public:
  Interpreter(const Pass& pass, const HostSlots& slots)
      : pass_(pass), slots_(slots) {}

  void Run() {
    for (const Sweep& sweep : pass_.sweeps) {
      Line& table = tables_.emplace_back();
      if (sweep.filter && sweep.filter->table) {
        table = ChirpSpectrumValues(*sweep.filter->table);
      }
    }
    for (int64_t item = 0; item < Count(pass_.outer); ++item) {
      for (size_t i = 0; i < pass_.sweeps.size(); ++i) {
        full_cell_.swap(cell_);
        cell_.assign(2 * pass_.cell_size, NAN);
        RunSweep(pass_.sweeps[i], tables_[i], Offsets(pass_.outer, item));
      }
    }
  }

 private:
  void RunSweep(const Sweep& sweep, const Line& table, Strides item) {
    if (sweep.source.slot == Slot::kCell) item.source = 0;
    if (sweep.target.slot == Slot::kCell) item.target = 0;
    for (int64_t index = 0; index < Count(sweep.inner); ++index) {
      const Strides line = Offsets(sweep.inner, index, item);
      Line x;
      for (int64_t i = 0; i < sweep.source_points(); ++i) {
        x.push_back(Load(sweep.source, i, line));
      }
      if (sweep.domain == Domain::kComplexToReal) x = Unfolded(x, sweep.length);
      x = Dft(x);
      if (sweep.filter) x = Dft(Filtered(x, sweep, *sweep.filter, table, line));
      for (int64_t k = 0; k < sweep.target_points(); ++k) {
        if (sweep.twiddle_length != 0) {
          x[k] *= Root(k * line.phase, sweep.twiddle_length);
        }
        Store(sweep.target, k, line, x[k] * Value(sweep.scale));
      }
    }
  }

  Line Filtered(Line x, const Sweep& sweep, const SweepFilter& filter,
                const Line& table, const Strides& line) {
    const bool real = sweep.domain != Domain::kComplex;
    const Real* stored = Plane(Slot::kScratch, filter.byte_offset, false);
    for (int64_t k = 0; k < (real ? sweep.length / 2 + 1 : sweep.length); ++k) {
      const int64_t i = line.filter + k * filter.stride;
      x[k] = std::conj(x[k] * (filter.table
                                   ? table[i]
                                   : Value(stored[2 * i], stored[2 * i + 1])));
    }
    return real ? Unfolded(x, sweep.length) : x;
  }

  Value Load(const Port& port, int64_t point, const Strides& line) {
    const Placement& at = port.placement;
    const int64_t p = Position(at, point, line);
    const std::optional<int64_t> entry = Entry(at, p, line.origin);
    if (!entry) return 0;
    const Real* re = port.slot == Slot::kCell
                         ? full_cell_.data()
                         : Plane(port.slot, port.byte_offset, false);
    const int64_t i = line.source + *entry * port.stride;
    Value z = port.element.parts == Parts::kInterleaved
                  ? Value(re[2 * i], re[2 * i + 1])
                  : Value(re[i]);
    if (port.element.parts == Parts::kPlanar) {
      z.imag(Plane(port.slot, port.byte_offset,
                   true)[line.source_imag + *entry * port.imag_stride]);
    }
    z = Placed(z, at, p);
    if (at.framed) z *= static_cast<const Real*>(slots_.second)[p];
    if (port.conjugate) z = std::conj(z);
    return port.chirp ? z * Chirp(p, at.length) : z;
  }

  void Store(const Port& port, int64_t point, const Strides& line, Value z) {
    const Placement& at = port.placement;
    const int64_t p = Position(at, point, line);
    const std::optional<int64_t> entry = Entry(at, p, 0);
    if (!entry || (IsMirrored(at, p) && 2 * line.phase % at.mirror == 0)) {
      return;
    }
    if (port.chirp) z = Chirp(p, at.length) * std::conj(z);
    z = Placed(port.conjugate ? std::conj(z) : z, at, p);
    Real* re = Plane(port.slot, port.byte_offset, false);
    const int64_t i = line.target + *entry * port.stride;
    if (port.element.parts == Parts::kInterleaved) {
      re[2 * i] = static_cast<Real>(z.real());
      re[2 * i + 1] = static_cast<Real>(z.imag());
      return;
    }
    re[i] = static_cast<Real>(port.element.parts == Parts::kPower ? std::norm(z)
                                                                  : z.real());
    if (port.element.parts == Parts::kPlanar) {
      Plane(port.slot, port.byte_offset,
            true)[line.target_imag + *entry * port.imag_stride] =
          static_cast<Real>(z.imag());
    }
  }

  Real* Plane(Slot slot, int64_t byte_offset, bool imag) {
    const void* const planes[] = {imag ? slots_.input_imag : slots_.input,
                                  imag ? slots_.output_imag : slots_.output,
                                  slots_.second, slots_.scratch, cell_.data()};
    void* const plane = const_cast<void*>(planes[static_cast<int>(slot)]);
    return reinterpret_cast<Real*>(static_cast<char*>(plane) + byte_offset);
  }

  const Pass& pass_;
  const HostSlots& slots_;
  std::vector<Line> tables_;
  std::vector<Real> full_cell_;  // What the sweep before has stored.
  std::vector<Real> cell_;
};

}  // namespace

void Interpret(const Program& program, const HostSlots& slots) {
  for (const Pass& pass : program.passes) {
    if (pass.precision == Precision::kF64) {
      Interpreter<double>(pass, slots).Run();
    } else {
      Interpreter<float>(pass, slots).Run();
    }
  }
}

}  // namespace ndfft::internal
