#include "ndfft/fft/planner/bind.h"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <utility>

#include "absl/types/span.h"
#include "ndfft/fft/ir/pass.h"
#include "ndfft/fft/ir/transform.h"
#include "ndfft/fft/planner/axis_steps.h"
#include "ndfft/fft/planner/sort_by.h"

namespace ndfft::internal {
namespace {

constexpr int64_t Strides::* kRoles[] = {
    &Strides::source,      &Strides::source_imag, &Strides::target,
    &Strides::target_imag, &Strides::filter,      &Strides::phase,
    &Strides::origin};

int64_t At(const Shape& strides, int dim) {
  return strides.empty() ? 0 : strides[dim];
}

bool Touches(absl::Span<const Step> steps, int dim) {
  return std::ranges::find(steps, dim, &Step::dim) != steps.end();
}

bool FiltersFromScratch(const Step& step) {
  return step.sweep.filter && !step.sweep.filter->table;
}

// The strides of one entry along `dim`, between two views.
Strides StridesAlong(int dim, const View& source, const View& target,
                     const View& filter) {
  return {.source = source.operand.strides[dim],
          .source_imag = At(source.operand.imag_strides, dim),
          .target = target.operand.strides[dim],
          .target_imag = At(target.operand.imag_strides, dim),
          .filter = At(filter.operand.strides, dim)};
}

void Attach(Port& port, const View& view, int dim) {
  port.slot = view.slot;
  port.byte_offset = view.byte_offset;
  port.alignment = view.operand.alignment;
  port.element = view.operand.element;
  port.imag_stride = port.stride * At(view.operand.imag_strides, dim);
  port.stride *= view.operand.strides[dim];
}

// Turns a step's strides from entries into elements.
Sweep BindStep(const Step& step, const View& source, const View& target,
               const View& filter) {
  Sweep sweep = step.sweep;
  Attach(sweep.source, source, step.dim);
  Attach(sweep.target, target, step.dim);
  Strides unit = StridesAlong(step.dim, source, target, filter);
  if (sweep.filter && sweep.filter->table) {
    unit.filter = 1;
  } else if (sweep.filter) {
    sweep.filter->byte_offset = filter.byte_offset;
    sweep.filter->stride = unit.filter;
  }
  const bool phased = sweep.twiddle_length != 0 ||
                      sweep.source.placement.step > 1 ||
                      sweep.target.placement.step > 1;
  for (Loop& loop : sweep.inner) {
    const Strides entries = loop.strides;
    loop.strides = {.source = entries.source * unit.source,
                    .source_imag = entries.source * unit.source_imag,
                    .target = entries.target * unit.target,
                    .target_imag = entries.target * unit.target_imag,
                    .filter = entries.filter * unit.filter,
                    .phase = phased ? entries.phase : 0};
  }
  return sweep;
}

bool Continues(const Loop& slow, const Loop& fast) {
  return std::ranges::all_of(kRoles, [&](auto role) {
    int64_t next = 0;
    return !__builtin_mul_overflow(fast.strides.*role, fast.extent, &next) &&
           next == slow.strides.*role;
  });
}

// Drops loops of one turn, puts the fastest first, and merges neighbours.
Loops Simplified(Loops loops, const Port& target) {
  SortBy(loops, [&](const Loop& loop) {
    return std::abs(TargetDistance(target, loop));
  });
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

// One item's intermediate: the dimensions that `steps` touch. Also returns its
// size.
std::pair<View, int64_t> Cell(const Binder& binder,
                              absl::Span<const Step> steps,
                              const Shape& shape) {
  View cell = {.slot = Slot::kCell,
               .operand = {.element = {binder.precision, Parts::kInterleaved},
                           .strides = Shape(shape.size(), 0)}};
  int64_t size = 1;
  int rank = 0;
  for (const int dim : binder.order) {
    if (!Touches(steps, dim) || shape[dim] == 1) continue;
    if (++rank == 2) size = binder.chip->CellPitch(size, binder.precision);
    cell.operand.strides[dim] = size;
    size *= shape[dim];
  }
  return {cell, size};
}

}  // namespace

View Binder::Dense(const Shape& shape, int64_t byte_offset) const {
  View view = {.slot = Slot::kScratch,
               .byte_offset = byte_offset,
               .operand = {.element = {precision, Parts::kInterleaved},
                           .shape = shape,
                           .strides = Shape(shape.size(), 0)}};
  int64_t size = 1;
  for (const int dim : order) {
    if (shape[dim] > 1) view.operand.strides[dim] = size;
    size *= shape[dim];
  }
  return view;
}

Pass Binder::Bind(absl::Span<const Step> steps, Shape shape, const View& source,
                  const View& target) const {
  const View none;
  Pass pass = {.precision = precision};
  View from = source;
  for (const Step& step : steps) {
    shape[step.dim] = step.extent;
    View to = target;
    if (&step != &steps.back()) {
      auto [cell, size] = Cell(*this, steps, shape);
      to = std::move(cell);
      pass.cell_size = std::max(pass.cell_size, size);
    }
    const View& spectrum = FiltersFromScratch(step) ? filter : none;
    Sweep& sweep = pass.sweeps.emplace_back(BindStep(step, from, to, spectrum));
    for (const int dim : order) {
      if (dim == step.dim || !Touches(steps, dim)) continue;
      sweep.inner.push_back(
          {shape[dim], StridesAlong(dim, from, to, spectrum)});
    }
    sweep.inner = Simplified(sweep.inner, sweep.target);
    from = std::move(to);
  }

  const bool filtered = std::ranges::any_of(steps, FiltersFromScratch);
  for (const int dim : order) {
    if (Touches(steps, dim)) continue;
    Strides strides =
        StridesAlong(dim, source, target, filtered ? filter : none);
    if (framing && dim == framing->dim && source.slot == Slot::kInput) {
      strides.origin = framing->hop;
    }
    pass.outer.push_back({shape[dim], strides});
  }
  if (steps.size() == 1) {
    Loops& inner = pass.sweeps[0].inner;
    pass.outer.insert(pass.outer.begin(), inner.begin(), inner.end());
    inner.clear();
  }
  pass.outer = Simplified(pass.outer, pass.sweeps.back().target);
  return pass;
}

}  // namespace ndfft::internal
