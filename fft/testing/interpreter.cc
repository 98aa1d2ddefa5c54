#include "ndfft/fft/testing/interpreter.h"

#include <cmath>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <map>
#include <numbers>
#include <variant>
#include <vector>

#include "absl/status/status.h"
#include "ndfft/fft/ir/pass.h"
#include "ndfft/fft/ir/sum.h"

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

Line Values(std::monostate) { return {}; }

Line Values(const ChirpSpectrum& table) {
  const int64_t padded = table.padded_length();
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

Line Values(const Wave& wave) {
  Line values;
  for (int64_t p = 0; p < wave.count; ++p) {
    values.push_back(Root(wave.start + p * wave.step, wave.period));
  }
  values[0] *= wave.first_gain;
  return values;
}

Strides OffsetsOf(const Loops& loops, int64_t index, Strides sum) {
  Advance(sum, loops, index);
  return sum;
}

bool Holds(const Run& run, int64_t position) {
  return position >= run.low && position < run.high;
}

Value TreatEdges(Value z, const Port& port, int64_t p) {
  if (p != 0 && 2 * p != port.placement.length) return z;
  return (port.gains.real_edges ? z.real() : z) * Exact{port.gains.edge_weight};
}

// An offset into each plane.
struct Index {
  int64_t real = 0;
  int64_t imag = 0;

  Index At(int64_t entry, const Memory& memory) const {
    return {real + entry * memory.stride, imag + entry * memory.imag_stride};
  }
};

class Interpreter {
 public:
  explicit Interpreter(const Addresses& addresses) : addresses_(addresses) {}

  void RunTask(const Pass& pass, const Strides& turn) {
    for (int64_t item = 0; item < Count(pass.outer); ++item) {
      for (const Sweep& sweep : pass.sweeps) {
        full_cell_.swap(cell_);
        cell_.assign(pass.cell_size * Element{pass.precision}.bytes(),
                     std::byte{0xff});
        RunSweep(sweep, OffsetsOf(pass.outer, item, turn));
      }
    }
  }

  void RunTask(const Sum& sum, const Strides& turn) {
    for (int64_t index = 0; index < Count(sum.points); ++index) {
      const Strides point = OffsetsOf(sum.points, index, turn);
      Value z = 0;
      for (int64_t t = 0; t < sum.over.extent; ++t) z += Terms(sum, point, t);
      if (sum.gains) z *= Read(*sum.gains, {point.origin}).real();
      if (sum.inverts) z = Reciprocal(z.real());
      if (sum.accumulates) z += Read(sum.target, {point.target});
      Write(sum.target, {point.target}, z);
    }
  }

 private:
  void RunSweep(const Sweep& sweep, Strides item) {
    if (sweep.source.memory.slot == Slot::kCell) item.source = 0;
    if (sweep.target.memory.slot == Slot::kCell) item.target = 0;
    for (int64_t index = 0; index < Count(sweep.inner); ++index) {
      const Strides line = OffsetsOf(sweep.inner, index, item);
      Line x;
      for (int64_t i = 0; i < sweep.source_points(); ++i) {
        x.push_back(
            Load(sweep.source, i, line, {line.source, line.source_imag}));
        if (sweep.source_weights) {
          x[i] *= Factor(*sweep.source_weights, i, line);
        }
      }
      if (sweep.domain == Domain::kComplexToReal) x = Unfolded(x, sweep.length);
      x = Dft(x);
      if (sweep.filter) x = Dft(Filtered(x, sweep, *sweep.filter, line));
      for (int64_t k = 0; k < sweep.target_points(); ++k) {
        if (sweep.twiddle_length != 0) {
          x[k] *= Root(k * line.phase, sweep.twiddle_length);
        }
        if (sweep.target_weights) {
          x[k] *= Factor(*sweep.target_weights, k, line);
        }
        Store(sweep.target, k, line, x[k] * Exact{sweep.scale});
      }
    }
  }

  Line Filtered(Line x, const Sweep& sweep, const Port& filter,
                const Strides& line) {
    for (int64_t k = 0; k < sweep.bins(); ++k) {
      x[k] = std::conj(x[k] * Factor(filter, k, line));
    }
    return sweep.real_source() ? Unfolded(x, sweep.length) : x;
  }

  Value Factor(const Port& factor, int64_t point, const Strides& line) {
    return Load(factor, point, line, {line.*FactorRole(factor)});
  }

  Value Load(const Port& port, int64_t point, const Strides& line,
             Index first) {
    const auto& [length, step, runs, mirror, framed] = port.placement;
    const int64_t p = step > 1 ? point * step + line.phase : point;
    if (p >= length) return 0;
    const int64_t place = framed ? p + line.origin : p;
    Value z = 0;
    for (const Run& run : runs) {
      if (!Holds(run, place)) continue;
      const Value entry =
          Read(port.memory, first.At(run.EntryOf(place), port.memory));
      const Exact part = run.negated ? -entry.real() : entry.real();
      if (run.part == Part::kBoth) z = run.negated ? std::conj(entry) : entry;
      if (run.part == Part::kReal) z.real(part);
      if (run.part == Part::kImag) z.imag(part);
    }
    z = TreatEdges(z, port, p);
    if (port.gains.conjugate) z = std::conj(z);
    return port.gains.chirp ? z * Chirp(p, length) : z;
  }

  void Store(const Port& port, int64_t point, const Strides& line, Value z) {
    const auto& [length, step, runs, mirror, framed] = port.placement;
    const int64_t p = step > 1 ? point * step + line.phase : point;
    if (mirror != 0 && 2 * p > length && 2 * line.phase % mirror == 0) return;
    if (port.gains.chirp) z = Chirp(p, length) * std::conj(z);
    z = TreatEdges(port.gains.conjugate ? std::conj(z) : z, port, p);
    for (const Run& run : runs) {
      if (!Holds(run, p)) continue;
      Value entry = run.part == Part::kImag ? z.imag() : z;
      if (run.negated) {
        entry = run.part == Part::kBoth ? std::conj(entry) : -entry;
      }
      const Index first = {line.target, line.target_imag};
      Write(port.memory, first.At(run.EntryOf(p), port.memory), entry);
    }
  }

  // What turn `t` of a sum's loop adds to a point.
  Value Terms(const Sum& sum, Strides point, int64_t t) {
    Advance(point, sum.over.strides, t);
    if (!sum.overlap) return Term(sum, point, 0);
    Value z = 0;
    for (const Run& run : sum.overlap->runs) {
      const int64_t entry = run.EntryOf(point.origin) - t * sum.overlap->hop;
      if (Holds(run, point.origin) && entry >= 0 &&
          entry < sum.overlap->length) {
        z += Term(sum, point, entry);
      }
    }
    return z;
  }

  Value Term(const Sum& sum, const Strides& point, int64_t entry) {
    Value z = Read(sum.terms, Index{point.source}.At(entry, sum.terms));
    if (sum.conjugate_terms) z = std::conj(z);
    if (!sum.weights) return z;
    const Value weight =
        Read(*sum.weights, Index{point.filter}.At(entry, *sum.weights));
    return z * (sum.conjugate_weights ? std::conj(weight) : weight);
  }

  Value Read(const Memory& memory, Index index) {
    if (memory.slot == Slot::kTable) {
      Line& table = tables_[&memory];
      if (table.empty()) {
        table = std::visit([](auto& of) { return Values(of); }, memory.table);
      }
      return table.at(index.real);
    }
    const auto part = [&](const std::byte* at) -> Exact {
      if (at == nullptr) return 0;
      return memory.element.precision == Precision::kF64
                 ? *reinterpret_cast<const double*>(at)
                 : *reinterpret_cast<const float*>(at);
    };
    const auto [real, imag] = Locate(memory, index, full_cell_);
    return {part(real), part(imag)};
  }

  void Write(const Memory& memory, Index index, Value z) {
    const auto set = [&](std::byte* at, Exact part) {
      if (at == nullptr) return;
      if (memory.element.precision == Precision::kF64) {
        *reinterpret_cast<double*>(at) = static_cast<double>(part);
      } else {
        *reinterpret_cast<float*>(at) = static_cast<float>(part);
      }
    };
    const auto [real, imag] = Locate(memory, index, cell_);
    set(real, memory.element.parts == Parts::kPower ? std::norm(z) : z.real());
    set(imag, z.imag());
  }

  // The parts of an element. The second is null if it has only one.
  std::pair<std::byte*, std::byte*> Locate(const Memory& memory, Index index,
                                           std::vector<std::byte>& cell) const {
    const int bytes = memory.element.bytes();
    std::byte* const real = memory.slot == Slot::kCell
                                ? &cell.at(index.real * bytes)
                                : addresses_.Real(memory, index.real);
    return {real, memory.element.parts == Parts::kInterleaved
                      ? real + bytes / 2
                      : addresses_.Imag(memory, index.imag)};
  }

  const Addresses& addresses_;
  std::map<const Memory*, Line> tables_;
  std::vector<std::byte> full_cell_;  // What the sweep before has stored.
  std::vector<std::byte> cell_;
};

}  // namespace

void Interpret(const Program& program, const Addresses& addresses) {
  Interpreter interpreter(addresses);
  ForEachTurn(program, [&](Task task, const Strides& turn) {
    if (task.is_sum) {
      interpreter.RunTask(program.sums[task.index], turn);
    } else {
      interpreter.RunTask(program.passes[task.index], turn);
    }
    return absl::OkStatus();
  }).IgnoreError();
}

}  // namespace ndfft::internal
