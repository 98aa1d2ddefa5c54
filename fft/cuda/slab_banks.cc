#include "ndfft/fft/cuda/slab_banks.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/types/span.h"
#include "ndfft/fft/cuda/model/slab_demand.h"
#include "ndfft/fft/cuda/model/tiling.h"

namespace ndfft::gpu {
namespace {

constexpr int kBankRowBytes = 128;
constexpr int kSampledThreads = 64;
// Of the layouts of the faster digits, this many of the best are continued.
constexpr size_t kBeam = 24;

using Values = std::array<int, kLane + 1>;  // Of the digits, or their strides.

// The digits of the first threads in one access.
using Threads = std::vector<Values>;

struct Access {
  // A stage that stays in shared memory may be walked in several orders.
  struct Order {
    Threads threads;
    std::array<int, 2> leads = {0, 1};
  };
  std::vector<Order> orders = {};
  int weight = 1;  // The points that go through it.
};

Values ValuesAt(const Walk& walk, int index) {
  Values values = {};
  for (int i = 0; i < walk.size; index /= walk.extents[i++]) {
    values[walk.digits[i]] = index % walk.extents[i];
  }
  return values;
}

Threads Follow(const Walk& walk) {
  Threads threads;
  for (int thread = 0; thread < std::min(kSampledThreads, walk.count);
       ++thread) {
    threads.push_back(ValuesAt(walk, thread));
  }
  return threads;
}

Access FollowStage(const Walk& walk, int points, bool in_any_order) {
  Access access = {{{Follow(walk)}}, walk.count * points};
  for (int first = 0; in_any_order && first < walk.size; ++first) {
    for (int second = first == 0 ? 2 : 1; second < walk.size; ++second) {
      access.orders.push_back(
          {Follow(walk.LedBy({first, second})), {first, second}});
    }
  }
  return access;
}

// Threads take the columns from `first` on, `step` apart.
Access FollowPairs(const SlabConfig& config, int first, int step) {
  const Walk rows = config.Rows();
  const int across = config.column_threads;
  const int inner = across > 1 ? config.InterleavedRows() : 1;
  Threads threads;
  for (int thread = 0; thread < std::min(kSampledThreads, rows.count * across);
       ++thread) {
    Values& values = threads.emplace_back(
        ValuesAt(rows, thread / (inner * across) * inner + thread % inner));
    const int column = first + thread / inner % across * step;
    for (int d = 0; d < config.stages; ++d) {
      const Digit& digit = config.digits[d];
      if (digit.axis == config.halved) {
        values[d] = column / digit.bin % digit.radix;
      }
    }
  }
  return {{{threads}}, rows.count * config.paired_columns()};
}

// Those of the stages come first.
std::vector<Access> AccessesOf(const SlabConfig& config, bool in_head) {
  const int first = in_head ? 0 : config.head_stages;
  const int end = in_head ? config.head_stages : config.stages;
  const bool pairs = !in_head && config.real();
  const bool remote = config.route == Route::kCluster;
  std::vector<Access> accesses;
  for (int stage = first; stage < end; ++stage) {
    const Digit& digit = config.digits[stage];
    const bool at_samples = stage > first || remote;
    const bool at_bins = stage + 1 < end || pairs;
    accesses.push_back(
        FollowStage(config.Butterflies(stage),
                    (at_samples ? digit.live : 0) + (at_bins ? digit.radix : 0),
                    !in_head && at_samples && at_bins));
  }
  if (pairs) {
    const int points = config.Points(config.halved);
    const int from = config.backwards ? 1 : 0;
    accesses.push_back(FollowPairs(config, from, 1));
    accesses.push_back(FollowPairs(config, points - from, -1));
  }
  if (remote) {
    Walk walk;
    for (const int axis : absl::MakeSpan(config.order, config.axes)) {
      for (int d = config.stages; d >= first; --d) {
        if (config.digits[d].axis == axis) walk.Add(d, config.digits[d].live);
      }
    }
    accesses.push_back(FollowStage(walk, config.body.block_lanes, false));
  }
  return accesses;
}

// The digits and the lane with their extents, as they lie in shared memory.
Walk Nesting(const SlabConfig& config, bool in_head) {
  Walk nesting;
  if (in_head) nesting.Add(kLane, config.head.block_lanes);
  for (const int axis : absl::MakeSpan(config.order, config.axes)) {
    for (int d = config.stages; d >= 0; --d) {
      const Digit& digit = config.digits[d];
      if (digit.axis == axis && (d < config.head_stages) == in_head) {
        nesting.Add(d, digit.radix);
      }
    }
  }
  if (!in_head) nesting.Add(kLane, config.body.block_lanes);
  return nesting;
}

struct Layout {
  double turns = 0;
  int size = 1;
  Values strides = {};
  size_t number = 0;  // Breaks ties.
};

// The turns per thread. Shared memory serves `banks` neighbours at a time, in
// as many turns as the most of them that meet in a bank. Only threads that
// differ in no digit but the first `placed` of the nesting are known to meet.
double Turns(const Threads& threads, const Walk& nesting, int placed,
             const Values& strides, int banks) {
  int turns = 0;
  for (size_t first = 0; first < threads.size(); first += banks) {
    int load[kWarp] = {};
    int most = 0;
    for (size_t t = first; t < std::min(first + banks, threads.size()); ++t) {
      int offset = 0;
      bool known = true;
      for (int i = 0; i < nesting.size; ++i) {
        const int d = nesting.digits[i];
        offset += threads[t][d] * strides[d];
        known &= i < placed || threads[t][d] == threads[first][d];
      }
      if (known) most = std::max(most, ++load[offset & (banks - 1)]);
    }
    turns += most;
  }
  return turns / static_cast<double>(threads.size());
}

// An order, and the turns that the whole access takes in it.
struct Choice {
  const Access::Order* order = nullptr;
  double turns = HUGE_VAL;
};

Choice BestOrder(const Access& access, const Walk& nesting, int placed,
                 const Values& strides, int banks) {
  Choice best;
  for (const Access::Order& order : access.orders) {
    const double turns = Turns(order.threads, nesting, placed, strides, banks);
    if (turns < best.turns) best = {&order, turns};
    if (turns * banks <= 1) break;
  }
  return {best.order, best.turns * access.weight};
}

// The strides with the fewest turns that a beam search finds.
Layout BestLayout(const std::vector<Access>& accesses, const Walk& nesting,
                  int banks, int most_points) {
  std::vector<Layout> beam(1);
  int rest = nesting.count;
  for (int i = 0; i < nesting.size; ++i) {
    std::vector<Layout> next;
    for (const Layout& start : beam) {
      for (int pad = 0; pad < (i == 0 ? 1 : banks); ++pad) {
        if (pad > 0 && (start.size + pad) * rest > most_points) break;
        Layout& layout = next.emplace_back(start);
        layout.number = next.size();
        layout.strides[nesting.digits[i]] = start.size + pad;
        layout.size = (start.size + pad) * nesting.extents[i];
        layout.turns = 0;
        for (const Access& access : accesses) {
          layout.turns +=
              BestOrder(access, nesting, i + 1, layout.strides, banks).turns;
        }
      }
    }
    std::ranges::sort(next, {}, [](const Layout& layout) {
      return std::tuple(layout.turns, layout.size, layout.number);
    });
    next.resize(std::min(next.size(), kBeam));
    beam = std::move(next);
    rest /= nesting.extents[i];
  }
  return beam[0];
}

// Returns the points that the half takes.
int LayOutHalf(SlabConfig& config, bool in_head, int banks, int most_points) {
  const std::vector<Access> accesses = AccessesOf(config, in_head);
  const Walk nesting = Nesting(config, in_head);
  const Layout layout = BestLayout(accesses, nesting, banks, most_points);
  for (int i = 0; i < nesting.size; ++i) {
    const int d = nesting.digits[i];
    Half& half = in_head ? config.head : config.body;
    (d == kLane ? half.shared : config.digits[d].shared) = layout.strides[d];
  }
  const int first = in_head ? 0 : config.head_stages;
  for (int s = first; s < (in_head ? config.head_stages : config.stages); ++s) {
    const Choice best = BestOrder(accesses[s - first], nesting, nesting.size,
                                  layout.strides, banks);
    std::ranges::copy(best.order->leads, config.digits[s].leads);
  }
  return layout.size;
}

}  // namespace

int LayOutDigits(SlabConfig& config, int budget) {
  const int point_bytes = ComplexBytes(config.precision);
  int points = 0;
  for (const bool in_head : {false, true}) {
    const int dense = SharedPoints(config, in_head);
    if (dense == 0) continue;
    // What shared memory does not take is left to the L1 cache.
    const int most = std::min(budget / point_bytes, dense + dense / 6);
    points = std::max(
        points, LayOutHalf(config, in_head, kBankRowBytes / point_bytes, most));
  }
  return points * point_bytes;
}

}  // namespace ndfft::gpu
