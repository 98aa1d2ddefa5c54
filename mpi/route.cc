#include "ndfft/mpi/route.h"

#include <algorithm>
#include <bitset>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "ndfft/mpi/chunks.h"

namespace ndfft::mpi {
namespace {

// Three stages are enough for pencils, whatever the number of axes.
constexpr size_t kMostStages = 3;

// These bound the search, which then takes no longer for more ranks or axes.
constexpr size_t kMostSplitDims = 4;
constexpr int64_t kSampledRanks = 8;

// The cost of an element, where that of transforming it along one axis is 1.
constexpr double kStageCost = 0.25;
constexpr double kSendCost = 2;
constexpr double kCoarseCost = 4;  // Of buffers as large as a share.

// Routes are tried in order of preference: fewer stages, the caller's boxes,
// slabs, outer dimensions. A later one must cost less than this much of the
// best.
constexpr double kWorthSwitching = 0.97;

// Ranks in rows and columns, along two dimensions of an array. With one column
// it gives slabs.
struct Grid {
  int64_t row_dim = 0;
  int64_t column_dim = 0;
  int64_t rows = 1;
  int64_t columns = 1;

  Box Part(DimSpan shape, int64_t rank) const {
    Box box = All(shape);
    if (rank >= rows * columns) {
      box.shape[row_dim] = 0;
      return box;
    }
    return Piece(Piece(std::move(box), row_dim, rank / columns, rows),
                 column_dim, rank % columns, columns);
  }
};

Grid Slabs(int64_t dim, int64_t ranks) { return {dim, dim, ranks, 1}; }

// Weighs the largest part against the number of peers, which is least in a
// square grid.
Grid Pencils(DimSpan shape, int64_t row_dim, int64_t column_dim,
             int64_t ranks) {
  const auto badness = [&](const Grid& grid) {
    return static_cast<double>(Volume(grid.Part(shape, 0))) *
           std::pow(grid.rows + grid.columns, 0.25);
  };
  Grid best = {row_dim, column_dim, ranks, 1};
  for (int64_t columns = 2; columns <= ranks; ++columns) {
    if (ranks % columns != 0) continue;
    const Grid grid = {row_dim, column_dim, ranks / columns, columns};
    if (badness(grid) < badness(best)) best = grid;
  }
  return best;
}

Tiling TilingOf(const Grid& grid, DimSpan shape, int64_t ranks) {
  Tiling tiling;
  for (int64_t rank = 0; rank < ranks; ++rank) {
    tiling.push_back(grid.Part(shape, rank));
  }
  return tiling;
}

// The `count` longest of `dims`, in their order.
Dims Longest(Dims dims, DimSpan shape, size_t count) {
  std::ranges::sort(dims, {},
                    [&](int64_t dim) { return std::pair(-shape[dim], dim); });
  dims.resize(std::min(dims.size(), count));
  absl::c_sort(dims);
  return dims;
}

// A way to share out a stage: a grid, or the boxes of one of the caller's
// sides.
struct Split {
  Grid grid = {};
  Tiling boxes = {};
  std::bitset<kMaxRank> divided = {};

  Box Part(DimSpan shape, int64_t rank) const {
    return boxes.empty() ? grid.Part(shape, rank) : boxes[rank];
  }
};

Split SplitOf(const Grid& grid) {
  Split split = {.grid = grid};
  if (grid.rows > 1) split.divided.set(grid.row_dim);
  if (grid.columns > 1) split.divided.set(grid.column_dim);
  return split;
}

Split SplitOf(const Side& side) {
  const Box all = All(side.used.shape);
  Split split = {.boxes = side.Held()};
  for (Box& box : split.boxes) {
    box = Intersect(box, all);
    if (IsEmpty(box)) continue;
    for (size_t dim = 0; dim < all.shape.size(); ++dim) {
      if (box.shape[dim] != all.shape[dim]) split.divided.set(dim);
    }
  }
  return split;
}

std::vector<Split> GridSplits(const Problem& problem, int64_t ranks) {
  Dims shape = problem.input.used.shape;
  std::ranges::transform(shape, problem.output.used.shape, shape.begin(),
                         std::ranges::min);
  Dims dims(shape.size());
  absl::c_iota(dims, 0);
  dims = Longest(dims, shape, kMostSplitDims);
  // A split batch dimension would part values that are likely used together.
  std::ranges::sort(dims, {}, [&](int64_t dim) {
    return std::pair(!absl::c_linear_search(problem.options.axes, dim), dim);
  });

  std::vector<Split> splits;
  for (const int64_t dim : dims) splits.push_back(SplitOf(Slabs(dim, ranks)));
  for (const int64_t a : dims) {
    for (const int64_t b : dims) {
      const Split split = SplitOf(Pencils(shape, a, b, a == b ? 1 : ranks));
      if (split.divided.count() == 2) splits.push_back(split);
    }
  }
  splits.push_back(SplitOf(Grid{}));  // One rank can always do it all.
  return splits;
}

class Search {
 public:
  explicit Search(const Problem& problem)
      : problem_(problem),
        ranks_(std::ssize(problem.input.boxes)),
        input_(SplitOf(problem.input)),
        output_(SplitOf(problem.output)),
        grids_(GridSplits(problem, ranks_)) {
    const int64_t count = std::min(ranks_, kSampledRanks);
    for (int64_t i = 0; i < count; ++i) sample_.push_back(i * ranks_ / count);
    for (const Tiling* boxes : {&input_.boxes, &output_.boxes}) {
      if (boxes->empty()) continue;
      const auto volume = [](const Box& box) { return Volume(box); };
      sample_.push_back(std::ranges::max_element(*boxes, {}, volume) -
                        boxes->begin());
    }
  }

  Route Best() {
    const size_t most = std::min(kMostStages, problem_.options.axes.size());
    for (size_t stages = 1; stages <= most; ++stages) Extend({}, stages);
    Route route;
    Dims shape = problem_.input.used.shape;
    for (const auto& [split, axes] : best_) {
      Stage& stage = route.emplace_back(Stage{axes, {}});
      for (int64_t rank = 0; rank < ranks_; ++rank) {
        stage.parts.push_back(split->Part(shape, rank));
      }
      shape = After(shape, axes);
    }
    return route;
  }

 private:
  struct Step {
    const Split* split = nullptr;
    Dims axes = {};
  };
  using Steps = std::vector<Step>;

  // Tries every way to continue `steps` until there are `count`.
  void Extend(Steps steps, size_t count) {
    if (steps.size() == count) {
      if (!AssignAxes(steps)) return;
      const double cost = Cost(steps);
      if (cost >= kWorthSwitching * best_cost_) return;
      best_cost_ = cost;
      best_ = std::move(steps);
      return;
    }
    const auto next = [&](const Split& split) {
      steps.emplace_back().split = &split;
      Extend(steps, count);
      steps.pop_back();
    };
    if (steps.empty()) next(input_);
    if (steps.size() + 1 == count && !output_.boxes.empty()) next(output_);
    for (const Split& grid : grids_) next(grid);
  }

  // An axis goes to a step that has it whole: the last if it grows and else the
  // first, so that the exchanges carry the least. Fails if a step gets none.
  bool AssignAxes(Steps& steps) const {
    for (const int64_t axis : problem_.options.axes) {
      const bool halved = axis == problem_.options.axes.back();
      const bool first = halved && TakesReal(problem_.kind);
      const bool last = halved && GivesReal(problem_.kind);
      const bool grows =
          problem_.output.used.shape[axis] > problem_.input.used.shape[axis];
      Step* chosen = nullptr;
      for (Step& step : steps) {
        if (step.split->divided[axis] || (first && &step != &steps.front()) ||
            (last && &step != &steps.back())) {
          continue;
        }
        if (chosen == nullptr || grows) chosen = &step;
      }
      if (chosen == nullptr) return false;
      chosen->axes.push_back(axis);
    }
    return absl::c_none_of(steps,
                           [](const Step& step) { return step.axes.empty(); });
  }

  Dims After(Dims shape, DimSpan axes) const {
    for (const int64_t axis : axes) {
      shape[axis] = problem_.output.used.shape[axis];
    }
    return shape;
  }

  // The most that one of the sampled ranks sends or receives.
  double Traffic(const Step& from, const Step& to, DimSpan shape) const {
    const Box all = All(shape);
    int64_t most = 0;
    for (const int64_t rank : sample_) {
      const Box a = WithRanges(from.split->Part(shape, rank), from.axes, all);
      const Box b = WithRanges(to.split->Part(shape, rank), to.axes, all);
      most = std::max(most,
                      std::max(Volume(a), Volume(b)) - Volume(Intersect(a, b)));
    }
    return static_cast<double>(most);
  }

  // The largest fraction of a stage that one of the sampled ranks does.
  double Load(const Step& step, DimSpan shape) const {
    const Box all = All(shape);
    int64_t most = 0;
    for (const int64_t rank : sample_) {
      const Box part = step.split->Part(shape, rank);
      most = std::max(most, Volume(WithRanges(part, step.axes, all)));
    }
    return static_cast<double>(most) / static_cast<double>(Volume(all));
  }

  // Only the middle of three stages and the caller's boxes need no buffers.
  bool NeedsLargeBuffers(const Steps& steps, const Step& step,
                         DimSpan shape) const {
    if (!step.split->boxes.empty()) return false;
    if (steps.size() == 3 && &step == &steps[1]) return false;
    return IsCoarse(step.split->Part(shape, 0), step.axes);
  }

  double Cost(const Steps& steps) const {
    Dims shape = problem_.input.used.shape;
    const auto elements =
        static_cast<double>(Volume(shape) + Volume(problem_.output.used)) / 2;
    double cost = 0;
    Step previous = {&input_};
    for (const Step& step : steps) {
      const double each =
          kStageCost + static_cast<double>(step.axes.size()) +
          (NeedsLargeBuffers(steps, step, shape) ? kCoarseCost : 0);
      cost += kSendCost * Traffic(previous, step, shape) +
              each * elements * Load(step, shape);
      shape = After(shape, step.axes);
      previous = step;
    }
    if (output_.boxes.empty()) return cost;
    return cost + kSendCost * Traffic(previous, {&output_}, shape);
  }

  const Problem& problem_;
  const int64_t ranks_;
  const Split input_;
  const Split output_;
  const std::vector<Split> grids_;
  std::vector<int64_t> sample_;
  Steps best_;
  double best_cost_ = HUGE_VAL;
};

// An axis that may be transformed first: the innermost, if there is a choice.
int64_t FirstAxis(const Problem& problem) {
  Dims axes = problem.options.axes;
  if (TakesReal(problem.kind)) return axes.back();
  if (GivesReal(problem.kind) && axes.size() > 1) axes.pop_back();
  return std::ranges::max(axes);
}

}  // namespace

Tiling DefaultInput(const Problem& problem, int ranks) {
  const Dims& shape = problem.input.global.shape;
  Dims dims;
  for (int64_t dim = 0; dim < std::ssize(shape); ++dim) {
    if (dim == FirstAxis(problem) && shape.size() > 1) continue;
    if (shape[dim] >= ranks) return TilingOf(Slabs(dim, ranks), shape, ranks);
    dims.push_back(dim);
  }
  dims = Longest(dims, shape, 2);
  return TilingOf(dims.size() == 1 ? Slabs(dims[0], ranks)
                                   : Pencils(shape, dims[0], dims[1], ranks),
                  shape, ranks);
}

Route ChooseRoute(const Problem& problem) {
  if (!IsEmpty(problem.input.used)) return Search(problem).Best();
  // There is nothing to transform, but the output may have zeros to hold.
  return {{.axes = {},
           .parts = TilingOf(Slabs(0, std::ssize(problem.input.boxes)),
                             problem.output.global.shape,
                             std::ssize(problem.input.boxes))}};
}

Tiling DefaultOutput(const Problem& problem, const Route& route) {
  const Box all = All(problem.output.global.shape);
  Tiling boxes = route.back().parts;
  for (Box& box : boxes) {
    box = WithRanges(std::move(box), route.back().axes, all);
    if (IsEmpty(box)) box.start = all.start;
  }
  return boxes;
}

}  // namespace ndfft::mpi
