#include "ndfft/fft/cuda/model/slab_search.h"

#include <algorithm>
#include <cstdint>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/numeric/bits.h"
#include "absl/types/span.h"
#include "ndfft/fft/cuda/model/cost_model.h"
#include "ndfft/fft/cuda/model/radices.h"
#include "ndfft/fft/cuda/model/slab_demand.h"
#include "ndfft/fft/cuda/model/tiling.h"

namespace ndfft::gpu {
namespace {

constexpr int kRadixLimits[] = {20, 32};
constexpr int kDoubleRadixLimits[] = {10, 20};
constexpr int kLargestLoneRadix = 32;
// The bytes of the points that a thread works through in one stage.
constexpr int kLeastThreadBytes = 96;
constexpr int kMostThreadBytes = 512;
constexpr int kLeastBlockBytes = 12 << 10;  // Or a quarter of the most.
// Blocks that wait for each other must be small enough for others to work on.
constexpr int kMostJoinedThreads = 320;
// And those of a chain large enough to be worth a ticket and a counter.
constexpr int kLeastChainedThreads = 128;
// A larger radix leaves a cluster's head too few threads to load with.
constexpr int kMostClusterSlabs = 24;
constexpr int64_t kMostTilePoints = 1 << 27;

using Digits = absl::InlinedVector<Digit, kMostDigits>;

// A factor of an axis's points.
struct Factor {
  int axis = 0;
  int factor = 1;
};

class Search {
 public:
  Search(const Box& box, const GpuLimits& limits,
         std::vector<Candidate>& candidates)
      : box_(box),
        limits_(limits),
        candidates_(candidates),
        point_bytes_(ComplexBytes(box.precision)),
        most_points_(limits.shared_bytes_per_block / 8 * 7 / point_bytes_),
        least_points_(
            std::min(kLeastBlockBytes / point_bytes_, most_points_ / 4)),
        least_chained_threads_(
            std::min(kLeastChainedThreads, most_points_ / 64)),
        fastest_(box.interleaved() ? 1 : 0),
        slowest_(fastest_ + box.axes() - 2) {}

  void Run() {
    int64_t points = 1;
    for (const int length : box_.points) points *= length;
    for (const int items : ItemCounts(points)) {
      if (points * items > kMostTilePoints) continue;
      items_ = items;
      tile_points_ = static_cast<int>(points * items);
      if (tile_points_ <= most_points_) AddCut({slowest_, 1}, 1);
      if (tile_points_ >= 4 * least_points_) AddCuts();
    }
  }

 private:
  bool real() const { return box_.halved >= 0; }

  std::vector<int> ItemCounts(int64_t points) const {
    const int64_t run = box_.outer[0].extent;
    const bool interleave = box_.interleaved();
    std::vector<int> counts;
    if (interleave && run <= kMostChannels) counts = {static_cast<int>(run)};
    if (interleave && run <= 8) return counts;
    for (int items = interleave ? 4 : 1; items <= 256; items *= 2) {
      const int64_t size = points * items;
      const bool enough =
          items > 1 &&
          size > (interleave && items <= 64 ? kMostTilePoints
                                            : int64_t{4} * least_points_);
      if (enough || (interleave && items >= 2 * run)) break;
      if (2 * size >= least_points_ && std::ranges::count(counts, items) == 0) {
        counts.push_back(items);
      }
    }
    return counts;
  }

  // The body keeps the rows of the bins whole: those of the fastest axis and of
  // the halved one. SlabOrder limits the head of a real box.
  void AddCuts() {
    int slower = 1;
    const int last = std::max(real() ? slowest_ - 1 : 0, fastest_ + 1);
    for (int axis = slowest_; axis >= last && axis != box_.halved; --axis) {
      const int length = box_.points[axis];
      for (int factor = 2; factor <= length; ++factor) {
        if (length % factor != 0) continue;
        if (real() && axis != slowest_ && factor % 2 != 0) continue;
        const int slabs = slower * factor;
        const int slab = tile_points_ / slabs;
        for (int lanes = real() ? 2 : 1;
             lanes < slabs && lanes * slab <= most_points_; lanes *= 2) {
          if (lanes * slab < least_points_) continue;
          AddCut({axis, factor}, lanes);
          // Rather than take more, a block may as well leave the head less to
          // do. But a head of whole axes works in place, and needs no ring.
          if (lanes >= (real() ? 4 : factor == length ? 8 : 2)) break;
        }
      }
      slower *= length;
    }
  }

  // The digits of `axes`, from the slowest, with a factor of each. Within an
  // axis the smallest comes first: the last has stride 1 in shared memory, and
  // only a long one is cheap to pad.
  static Digits Spell(absl::Span<const Factor> axes, int most) {
    Digits digits;
    for (const auto [axis, factor] : axes) {
      if (factor == 1) continue;
      const Radices radices = FewestRadices(factor, most);
      for (auto radix = radices.rbegin(); radix != radices.rend(); ++radix) {
        digits.push_back({.axis = axis, .radix = *radix});
      }
    }
    return digits;
  }

  // With small radices, and with large ones if that differs.
  std::vector<Digits> Spellings(absl::Span<const Factor> axes) const {
    const auto [small, large] =
        box_.precision == Precision::kF64 ? kDoubleRadixLimits : kRadixLimits;
    std::vector<Digits> spellings = {Spell(axes, small), Spell(axes, large)};
    if (spellings[0] == spellings[1]) spellings.pop_back();
    return spellings;
  }

  // The head takes `cut`, and all slower axes.
  void AddCut(const Factor& cut, int body_lanes) {
    absl::InlinedVector<Factor, kMostAxes> taken;
    absl::InlinedVector<Factor, kMostAxes> left;
    for (int axis = slowest_; axis > fastest_; --axis) {
      const int length = box_.points[axis];
      const int factor = axis > cut.axis    ? length
                         : axis == cut.axis ? cut.factor
                                            : 1;
      taken.push_back({axis, factor});
      left.push_back({axis, length / factor});
    }
    // A head of one stage needs no shared memory.
    const std::vector<Digits> heads =
        cut.axis == slowest_ && cut.factor <= kLargestLoneRadix
            ? std::vector{Spell(taken, kLargestLoneRadix)}
            : Spellings(taken);
    const std::vector<Digits> fasts =
        Spellings({{fastest_, box_.points[fastest_]}});
    for (const Digits& slow : Spellings(left)) {
      for (const Digits& fast : fasts) {
        for (const Digits& head : heads) {
          AddOrders(head, slow, fast, body_lanes);
        }
      }
    }
  }

  // Memory is reached best from a stage on a slow axis, and padding is skipped
  // longest if its axis comes last.
  void AddOrders(const Digits& head, const Digits& slow, const Digits& fast,
                 int body_lanes) {
    if (head.size() + slow.size() + fast.size() >= kMostDigits) return;
    for (size_t before = 0; before <= slow.size(); ++before) {
      if (before > 1 && before < slow.size()) continue;
      Digits digits = head;
      digits.insert(digits.end(), slow.begin(), slow.end());
      digits.insert(digits.begin() + head.size() + before, fast.begin(),
                    fast.end());
      AddRoutes(Configure(digits, static_cast<int>(head.size()), body_lanes));
    }
  }

  // Gives the digits their weights.
  void Weigh(SlabConfig& config) const {
    int table = 0;
    for (int d = 0; d < config.stages; ++d) {
      Digit& digit = config.digits[d];
      digit.bin = config.Points(digit.axis, d);
      digit.sample = box_.points[digit.axis] / digit.bin / digit.radix;
      const int entries = box_.samples().axes.entries[digit.axis];
      const int unit = digit.sample * (digit.axis == box_.halved ? 2 : 1);
      const bool leads =
          digit.bin == 1 && box_.samples().shifts[digit.axis] == 0;
      digit.live = leads ? DivideUp(entries, unit) : digit.radix;
      digit.twiddles = table;
      table += (digit.radix - 1) * digit.sample;
      if (d >= config.head_stages) continue;
      digit.flat = config.body.lanes;
      config.body.lanes *= digit.radix;
    }
    config.real_twiddles = table;
    for (const int axis : box_.order) {
      for (int d = config.stages; d >= config.head_stages; --d) {
        Digit& digit = config.digits[d];
        if (digit.axis != axis) continue;
        digit.flat = config.head.lanes;
        config.head.lanes *= digit.live;
      }
    }
  }

  EndConfig Classify(const BoxEnd& end, const SlabConfig& config) const {
    EndConfig port = {.element = end.element, .conjugate = end.conjugate};
    std::ranges::copy(end.shifts, port.shifts);
    const bool samples = &end == &box_.samples();
    port.paired =
        samples && real() && end.alignment >= int64_t{2} * end.element.bytes();
    for (int d = 0; d < config.stages; ++d) {
      const Digit& digit = config.digits[d];
      if (digit.bin != 1) continue;
      const int entries = end.axes.entries[digit.axis];
      const int64_t stride = end.axes.strides[digit.axis];
      const bool halved = digit.axis == box_.halved;
      const int reach = samples ? digit.live * digit.sample * (halved ? 2 : 1)
                                : box_.points[digit.axis] + (halved ? 1 : 0);
      if (entries < reach) port.bounded |= 1 << digit.axis;
      port.paired &= halved ? stride == 1 && entries % 2 == 0 : stride % 2 == 0;
    }
    return port;
  }

  SlabConfig Configure(const Digits& digits, int head_stages,
                       int body_lanes) const {
    SlabConfig config = {.precision = box_.precision,
                         .domain = box_.domain,
                         .backwards = box_.backwards,
                         .scaled = ScaleOf(box_) != 1,
                         .outer_loops = static_cast<int>(box_.outer.size()),
                         .body = {.block_lanes = body_lanes},
                         .axes = box_.axes(),
                         .item_axis = box_.item_axis,
                         .halved = box_.halved,
                         .head_stages = head_stages,
                         .stages = static_cast<int>(digits.size())};
    std::ranges::copy(box_.order, config.order);
    std::ranges::copy(digits, config.digits);
    config.digits[config.stages] = {box_.item_axis, items_, items_};
    Weigh(config);
    config.source = Classify(box_.source, config);
    config.target = Classify(box_.target, config);
    return config;
  }

  // Whether the target has room for the slabs, in the order in which they are
  // made, and their stores spare what has yet to be loaded.
  bool CanPark(const SlabConfig& config) const {
    const EndConfig& target = config.target;
    const bool holds_points =
        target.element.precision == box_.precision &&
        (target.element.parts == Parts::kInterleaved || target.paired);
    const bool has_room =
        target.bounded == 0 &&
        (!box_.backwards ||
         std::all_of(config.digits, config.digits + config.head_stages,
                     [](const Digit& d) { return d.live == d.radix; }));
    const int axis = config.digits[config.head_stages - 1].axis;
    const bool in_place =
        !real() &&
        config.Points(axis, config.head_stages) == box_.points[axis] &&
        std::ranges::equal(box_.source.shifts, box_.target.shifts);
    return !box_.transposes() && holds_points && has_room &&
           (real() || config.stages - config.head_stages > 1) &&
           (in_place || !box_.may_alias);
  }

  void AddRoutes(const SlabConfig& config) {
    // Only a chain gains by running a complex tile backwards: the short rows of
    // its head are then stores, which L2 joins before memory sees them.
    if (real() || !box_.backwards) AddOnChip(config);
    // Chains of small tiles spend too long on their counters.
    if (config.head_stages > 0 && tile_points_ > most_points_) AddChain(config);
  }

  void AddOnChip(SlabConfig config) {
    if (config.head_stages == 0) return AddBlocks(config);
    const Half& body = config.body;
    if (config.head_stages == 1 && body.lanes <= kMostClusterSlabs &&
        (real() || body.lanes % body.block_lanes == 0) &&
        body.parts() <= LargestCluster(limits_)) {
      config.route = Route::kCluster;
      config.head.block_lanes = DivideUp(config.head.lanes, body.parts());
      if (config.head.parts() == body.parts()) AddBlocks(config);
    }
  }

  void AddChain(SlabConfig config) {
    config.source.space = config.target.space = Space::kStreamed;
    config.route = CanPark(config) ? Route::kTarget : Route::kRing;
    AddBlocks(config);
  }

  // The head's blocks are about as large as the body's.
  static int ChainedHeadLanes(const SlabConfig& config, int block_points) {
    const int lanes = std::max(1, block_points / config.body.lanes);
    if (config.head_stages == 1) {
      return std::max(1, (lanes + config.threads / 2) / config.threads) *
             config.threads;
    }
    return static_cast<int>(absl::bit_floor(lanes * 5U / 4));
  }

  // Those that just fit the butterflies of some stage in a few turns.
  static std::vector<int> BlockSizes(const SlabConfig& config) {
    std::vector<int> sizes;
    for (int stage = config.chained() ? config.head_stages : 0;
         stage < config.stages; ++stage) {
      const int count = config.Butterflies(stage).count;
      for (int turns = 1; turns <= 4; ++turns) {
        const int size = DivideUp(count, turns * kWarp) * kWarp;
        if (size <= kMostThreads &&
            std::ranges::find(sizes, size) == sizes.end()) {
          sizes.push_back(size);
        }
      }
    }
    return sizes;
  }

  void AddBlocks(SlabConfig config) {
    const int points =
        tile_points_ / config.body.lanes * config.body.block_lanes;
    for (const int threads : BlockSizes(config)) {
      const int bytes = points * point_bytes_ / threads;
      if (bytes < kLeastThreadBytes || bytes > kMostThreadBytes) continue;
      if (config.head_stages > 0 && threads > kMostJoinedThreads) continue;
      if (config.chained() && threads < least_chained_threads_) continue;
      config.threads = threads;
      if (real()) {
        config.column_threads = ColumnThreads(config);
        if (config.column_threads == 0) continue;
      }
      if (config.chained()) {
        config.head.block_lanes =
            std::min(config.head.lanes, ChainedHeadLanes(config, points));
      }
      for (const int held_bytes : {128, 256}) {
        if (held_bytes > 128 && bytes <= 160) break;
        config.held = held_bytes / point_bytes_;
        candidates_.push_back(CandidateFor(box_, config, limits_.fp64_ratio));
      }
    }
  }

  const Box& box_;
  const GpuLimits& limits_;
  std::vector<Candidate>& candidates_;
  const int point_bytes_;
  const int most_points_;  // Of a block.
  const int least_points_;
  const int least_chained_threads_;
  const int fastest_;  // Of the axes that are transformed.
  const int slowest_;
  int items_ = 1;
  int tile_points_ = 1;
};

}  // namespace

void AddSlabCandidates(const Box& box, const GpuLimits& limits,
                       std::vector<Candidate>& candidates) {
  Search(box, limits, candidates).Run();
}

}  // namespace ndfft::gpu
