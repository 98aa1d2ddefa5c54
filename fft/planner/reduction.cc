#include "ndfft/fft/planner/reduction.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>
#include <vector>

#include "ndfft/fft/planner/bind.h"
#include "ndfft/fft/planner/sort_by.h"
#include "ndfft/runtime/status_macros.h"

namespace ndfft::internal {
namespace {

// Cuts the summed dimensions only if cutting the others is not enough, except
// for those that lie within a line, which would waste the cache.
std::vector<Chunks> ChunksOf(const Builder& builder, const Shape& shape,
                             const Axes& axes, const View& like,
                             const View& output) {
  Shape spectra = shape;
  int64_t line = 0;
  DimOrder dims = OrderOf(like);
  for (const Axis& axis : axes) {
    spectra[axis.dim] = axis.length;
    line = std::max(line, std::abs(like.Stride(axis.dim).real));
    dims.erase(std::ranges::find(dims, axis.dim));
  }
  SortBy(dims, [&](int dim) {
    return Distance(like, dim) < line ? 0 : output.shape()[dim] == 1 ? 1 : 2;
  });
  return CutIntoChunks(shape, dims,
                       Volume(spectra) * Element{builder.precision()}.bytes(),
                       builder.chip().ChunkBytes());
}

// Adds one more term to the first `groups` of the partial sums of `first`.
Sum Remainder(Sum first, int64_t groups) {
  const int64_t done = std::exchange(first.over.extent, 1);
  first.terms.offset += done * first.over.strides.source;
  if (first.weights) first.weights->offset += done * first.over.strides.filter;
  first.points.back().extent = groups;
  first.accumulates = true;
  return first;
}

// An engine shares the points of a sum among its threads. If they are few and
// their terms many, every so many terms are first added up in points of their
// own.
absl::Status AddInLevels(Builder builder, const Sum& sum) {
  constexpr int64_t kFewPoints = 1024;
  constexpr int64_t kManyTerms = 1024;
  const int64_t points = Count(sum.points);
  const int64_t terms = sum.over.extent;
  if (points >= kFewPoints || terms < kManyTerms) {
    builder.Add(sum);
    return absl::OkStatus();
  }
  const auto groups = static_cast<int64_t>(std::sqrt(terms));
  builder = builder.In(sum.precision).InOrder({0});
  NDFFT_ASSIGN_OR_RETURN(
      const View partial,
      builder.Reserve({points * groups}, sum.target.element.parts));
  Sum first = sum;
  first.target = MemoryOf(partial);
  first.accumulates = false;
  Sum last = {.precision = sum.precision,
              .terms = MemoryOf(partial),
              .target = sum.target,
              .accumulates = sum.accumulates,
              .over = {groups, {.source = points}}};
  for (Loop& turn : first.turns) {
    last.turns.push_back({turn.extent, {.target = turn.strides.target}});
    turn.strides.target = 0;
  }
  for (int64_t dense = 1; Loop& loop : first.points) {
    last.points.push_back(
        {loop.extent, {.source = dense, .target = loop.strides.target}});
    loop.strides.target = std::exchange(dense, dense * loop.extent);
  }
  first.points.push_back({groups, sum.over.strides});
  first.points.back().strides.target = points;
  first.over = {terms / groups};
  Advance(first.over.strides, sum.over.strides, groups);
  builder.Add(first);
  if (terms % groups != 0) builder.Add(Remainder(first, terms % groups));
  builder.Add(last);
  return absl::OkStatus();
}

absl::Status AddChunks(const Builder& builder, const Chunks& chunks,
                       const View& totals, bool accumulates,
                       TermMaker make_terms) {
  Builder round = builder.Repeating(chunks.Turns());
  const View target = chunks.Of(totals);
  NDFFT_ASSIGN_OR_RETURN(const Terms terms,
                         make_terms(round, chunks, target.shape()));
  Sum sum = (accumulates ? round.In(Precision::kF64) : round)
                .Bind({terms.values, terms.weights, target});
  sum.accumulates = accumulates;
  return AddInLevels(round, sum);
}

}  // namespace

absl::Status AddReduction(const Builder& builder, const Shape& shape,
                          const Axes& axes, const View& like,
                          const View& output, TermMaker make_terms) {
  const auto is_summed = [&](int dim) { return output.shape()[dim] == 1; };
  DimOrder order = OrderOf(like);
  SortBy(order, is_summed);  // So that one loop runs over all of them.
  const std::vector<Chunks> rounds =
      ChunksOf(builder, shape, axes, like, output);
  const bool accumulates =
      std::ranges::any_of(rounds[0].cuts, is_summed, &Chunks::Cut::dim);

  // Totals that grow chunk by chunk would gather rounding errors in f32.
  Builder scope = builder.InOrder(order).In(Precision::kF64);
  View totals = output;
  if (accumulates) {
    NDFFT_ASSIGN_OR_RETURN(
        totals, scope.Reserve(output.shape(), output.operand.element.parts));
    Sum zeros = scope.Bind({.terms = totals, .target = totals});
    zeros.over.extent = 0;
    scope.Add(zeros);
  }
  for (const Chunks& chunks : rounds) {
    NDFFT_RETURN_IF_ERROR(AddChunks(scope.In(builder.precision()), chunks,
                                    Broadcast(totals, shape), accumulates,
                                    make_terms));
  }
  if (accumulates) scope.Add(scope.Bind({.terms = totals, .target = output}));
  return absl::OkStatus();
}

}  // namespace ndfft::internal
