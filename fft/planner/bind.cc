#include "ndfft/fft/planner/bind.h"

#include <algorithm>
#include <cassert>
#include <cstdint>
#include <cstdlib>
#include <numeric>
#include <optional>
#include <utility>

#include "absl/types/span.h"
#include "ndfft/fft/ir/program.h"
#include "ndfft/fft/planner/sort_by.h"

namespace ndfft::internal {
namespace {

bool Touches(absl::Span<const Step> steps, int dim) {
  return std::ranges::find(steps, dim, &Step::dim) != steps.end();
}

bool ReadsFilter(const Step& step) {
  const auto reads = [](const std::optional<Port>& port) {
    return port && port->memory.slot == Slot::kFilter;
  };
  return reads(step.sweep.filter) || reads(step.sweep.source_weights);
}

// The views that a loop moves through.
struct Track {
  const View& source;
  const View& target;
  const View* filter;  // May be null.

  // `shift` takes a view to what one step adds in it.
  template <typename Function>
  Strides By(const Function& shift) const {
    const View::Shift from = shift(source);
    const View::Shift to = shift(target);
    return {.source = from.real,
            .source_imag = from.imag,
            .target = to.real,
            .target_imag = to.imag,
            .filter = filter == nullptr ? 0 : shift(*filter).real};
  }

  Strides Along(int dim) const {
    Strides strides = By([&](const View& view) { return view.Stride(dim); });
    if (source.frames && dim == source.rank() - 2) {
      strides.origin = source.frames->hop;
    }
    return strides;
  }

  Loops Turns(const Shape& extents) const {
    Loops loops;
    for (size_t i = 0; i < extents.size(); ++i) {
      loops.push_back({extents[i], By([&](const View& view) {
                         return i < view.turns.size() ? view.turns[i]
                                                      : View::Shift{};
                       })});
    }
    return loops;
  }
};

const View* Optional(const std::optional<View>& view, bool used = true) {
  return view && used ? &*view : nullptr;
}

void Attach(Port& port, const View& view, int dim) {
  const int64_t entries = port.memory.stride;
  port.memory = MemoryOf(view);
  port.memory.stride = entries * view.Stride(dim).real;
  port.memory.imag_stride = entries * view.Stride(dim).imag;
  port.gains.conjugate ^= view.conjugate;
}

// Turns a step's strides from entries into elements.
Sweep BindStep(const Step& step, const Track& track, const View* window,
               Precision precision) {
  Sweep sweep = step.sweep;
  Attach(sweep.source, track.source, step.dim);
  Attach(sweep.target, track.target, step.dim);
  bool phased = sweep.twiddle_length != 0 || sweep.source.placement.step > 1 ||
                sweep.target.placement.step > 1;
  for (std::optional<Port>* factor :
       {&sweep.source_weights, &sweep.filter, &sweep.target_weights}) {
    if (!*factor) continue;
    Port& port = **factor;
    phased |= port.placement.step > 1;
    if (port.memory.slot == Slot::kTable) {
      port.memory.element = {precision};
      port.memory.alignment = kFullAlignment;
    } else if (port.memory.slot == Slot::kWindow) {
      Attach(port, *window, 0);
    } else {
      Attach(port, *track.filter, step.dim);
    }
  }
  const Strides unit = track.Along(step.dim);
  for (Loop& loop : sweep.inner) {
    const Strides entries = loop.strides;
    loop.strides = {.source = entries.source * unit.source,
                    .source_imag = entries.source * unit.source_imag,
                    .target = entries.target * unit.target,
                    .target_imag = entries.target * unit.target_imag,
                    .filter = entries.filter * unit.filter,
                    .table = entries.table,
                    .phase = phased ? entries.phase : 0};
  }
  return sweep;
}

bool Continues(const Loop& slow, const Loop& fast) {
  bool continues = true;
  ForEachRole(slow.strides, fast.strides, [&](int64_t far, int64_t near) {
    int64_t next = 0;
    continues &=
        !__builtin_mul_overflow(near, fast.extent, &next) && next == far;
  });
  return continues;
}

// Drops loops of one turn, and merges neighbours.
Loops Merged(const Loops& loops) {
  Loops merged;
  for (const Loop& loop : loops) {
    if (loop.extent == 1) continue;
    if (!merged.empty() && Continues(loop, merged.back())) {
      merged.back().extent *= loop.extent;
    } else {
      merged.push_back(loop);
    }
  }
  return merged;
}

// The same, with the fastest first.
Loops Simplified(Loops loops, const Port& target) {
  SortBy(loops, [&](const Loop& loop) {
    return std::abs(TargetDistance(target, loop));
  });
  return Merged(loops);
}

// One item's intermediate: the dimensions that `steps` touch. Also returns its
// size, in complex values.
std::pair<View, int64_t> CellView(const Binder& binder,
                                  absl::Span<const Step> steps,
                                  const Shape& shape, Parts parts) {
  View cell = {.slot = Slot::kCell,
               .operand = {.element = {binder.precision, parts},
                           .strides = Shape(shape.size(), 0)}};
  const int64_t per_value = parts == Parts::kReal ? 2 : 1;
  const auto values = [&](int64_t size) {
    return (size + per_value - 1) / per_value;
  };
  int64_t size = 1;
  int rank = 0;
  for (const int dim : binder.order) {
    if (!Touches(steps, dim) || shape[dim] == 1) continue;
    if (++rank == 2) {
      size = per_value * binder.chip->CellPitch(values(size), binder.precision);
    }
    cell.operand.strides[dim] = size;
    size *= shape[dim];
  }
  return {cell, values(size)};
}

}  // namespace

DimOrder OrderOf(const View& view) {
  DimOrder order(view.rank());
  std::iota(order.rbegin(), order.rend(), 0);
  SortBy(order, [&](int dim) { return Distance(view, dim); });
  return order;
}

View Binder::Dense(const Shape& shape, Element element,
                   int64_t byte_offset) const {
  View view = {.slot = Slot::kScratch,
               .operand = {element, shape, Shape(shape.size(), 0)},
               .offset = {byte_offset / element.bytes()}};
  int64_t size = 1;
  for (const int dim : order) {
    if (shape[dim] > 1) view.operand.strides[dim] = size;
    size *= shape[dim];
  }
  return view;
}

Pass Binder::Bind(absl::Span<const Step> steps, Shape shape, const View& source,
                  const View& target, const Ends& ends) const {
  Pass pass = {.precision = precision};
  View from = source;
  for (const Step& step : steps) {
    shape[step.dim] = step.extent;
    View to = target;
    if (&step != &steps.back()) {
      auto [cell, size] = CellView(*this, steps, shape, step.parts);
      to = std::move(cell);
      pass.cell_size = std::max(pass.cell_size, size);
    }
    const Track track = {from, to, Optional(ends.filter, ReadsFilter(step))};
    Sweep& sweep = pass.sweeps.emplace_back(
        BindStep(step, track, Optional(ends.window), precision));
    for (const int dim : order) {
      if (dim == step.dim || !Touches(steps, dim)) continue;
      sweep.inner.push_back({shape[dim], track.Along(dim)});
    }
    sweep.inner = Simplified(sweep.inner, sweep.target);
    from = std::move(to);
  }

  const Track track = {
      source, target,
      Optional(ends.filter, std::ranges::any_of(steps, ReadsFilter))};
  for (const int dim : order) {
    if (Touches(steps, dim)) continue;
    pass.outer.push_back({shape[dim], track.Along(dim)});
  }
  if (steps.size() == 1) {
    Loops& inner = pass.sweeps[0].inner;
    pass.outer.insert(pass.outer.begin(), inner.begin(), inner.end());
    inner.clear();
  }
  pass.outer = Simplified(pass.outer, pass.sweeps.back().target);
  pass.turns = track.Turns(turns);
  return pass;
}

Sum Binder::Bind(const Summands& summands, bool along_last) const {
  const auto& [terms, weights, target, gains] = summands;
  const Track track = {terms, target, Optional(weights)};
  Sum sum = {.precision = precision,
             .terms = MemoryOf(terms),
             .target = MemoryOf(target),
             .conjugate_terms = terms.conjugate,
             .conjugate_weights = weights && weights->conjugate,
             .turns = track.Turns(turns)};
  if (weights) sum.weights = MemoryOf(*weights);
  if (gains) sum.gains = MemoryOf(*gains);
  const int last = target.rank() - 1;
  Loops over;
  for (int dim = last; dim >= 0; --dim) {
    if (along_last && dim == last) continue;
    const Loop loop = {target.shape()[dim], track.Along(dim)};
    (loop.strides.target == 0 ? over : sum.points).push_back(loop);
  }
  SortBy(over, [](const Loop& loop) { return loop.strides.source; });
  over = Merged(over);
  assert(over.size() <= 1);
  if (!over.empty()) sum.over = over[0];
  sum.points = Simplified(sum.points, {});
  if (along_last) {
    sum.points.insert(sum.points.begin(),
                      {target.shape()[last], track.Along(last)});
    sum.points[0].strides.origin = 1;
  }
  if (sum.points.empty()) sum.points.emplace_back();
  return sum;
}

int64_t ScratchBytes(const View& dense) {
  int64_t bytes = dense.operand.element.bytes();
  for (const int64_t extent : dense.shape()) bytes *= extent;
  return AlignScratch(bytes);
}

}  // namespace ndfft::internal
