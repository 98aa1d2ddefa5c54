#include "ndfft/fft/planner/passes.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "absl/types/span.h"

namespace ndfft::internal {
namespace {

// The steps of one pass, and what it loads.
struct Group {
  absl::Span<const Step> steps;
  Shape shape;
  Element element;  // Unless it is the first.

  // A pass of several steps has each item on chip.
  bool in_place() const { return steps.size() > 1 || steps[0].in_place; }
};
using Groups = std::vector<Group>;

// Steps that must not share a pass, as the first and their number.
using Vetoes = std::set<std::pair<const Step*, size_t>>;

// The cheapest way to cut the steps into passes, if intermediates are dense.
Groups GroupSteps(const Binder& binder, absl::Span<const Step> steps,
                  const Ends& ends, const Vetoes& vetoes) {
  const size_t count = steps.size();
  const std::vector<Shape> shapes = Shapes(ends.source.shape(), steps);
  const auto view = [&](size_t i) {
    if (i == 0 || i == count) return i == 0 ? ends.source : ends.target;
    return binder.Dense(shapes[i], {binder.precision, steps[i - 1].parts}, 0);
  };
  std::vector<double> cost(shapes.size(), HUGE_VAL);  // Of the steps from i on.
  std::vector<size_t> size(shapes.size(), 1);         // Of their first pass.
  cost[count] = 0;
  const auto most = static_cast<size_t>(binder.chip->MostSweeps());
  for (size_t i = count; count > 1 && i-- > 0;) {
    for (size_t n = 1; n <= std::min(count - i, most); ++n) {
      if (vetoes.contains({&steps[i], n})) continue;
      const std::optional<double> pass = binder.chip->Cost(binder.Bind(
          steps.subspan(i, n), shapes[i], view(i), view(i + n), ends));
      if (pass && *pass + cost[i + n] < cost[i]) {
        cost[i] = *pass + cost[i + n];
        size[i] = n;
      }
    }
  }
  Groups groups;
  for (size_t i = 0; i < count; i += size[i]) {
    groups.push_back(
        {steps.subspan(i, size[i]), shapes[i], view(i).operand.element});
  }
  return groups;
}

bool CanHold(const View& view, const Group& group) {
  Element element = view.operand.element;
  if (element.parts == Parts::kPlanar) element.parts = Parts::kInterleaved;
  return element == group.element &&
         std::ranges::equal(group.shape, view.shape(), std::less_equal());
}

// How many intermediates, from the first on, can take the source's place.
size_t HeldBySource(const Groups& groups, const View& source) {
  size_t held = 0;
  while (source.expendable && held + 1 < groups.size() &&
         groups[held].in_place() && CanHold(source, groups[held + 1])) {
    ++held;
  }
  return held;
}

// Where the intermediates lie. One lies in the target if it can. Otherwise it
// shares scratch with the next one if the pass between them works in place, and
// the two regions of scratch take turns if not.
class Homes {
 public:
  Homes(const Binder& binder, const Groups& groups, const Ends& ends)
      : binder_(binder),
        ends_(ends),
        in_source_(HeldBySource(groups, ends.source)),
        home_(groups.size() + 1, kInTarget) {
    // The source may be the very same memory as the target.
    const bool target_is_busy =
        !groups[0].in_place() && ends.source.shape() == ends.target.shape() &&
        ends.source.operand.strides == ends.target.operand.strides;
    for (size_t i = groups.size() - 1; i > in_source_; --i) {
      const Group& group = groups[i];
      const int next = home_[i + 1];
      if (CanHold(ends.target, group) && !(i == 1 && target_is_busy) &&
          (group.in_place() || next != kInTarget)) {
        continue;
      }
      if (next == kInTarget || !Share(buffers_[next], group)) {
        buffers_.push_back({group.shape, group.element,
                            next == kInTarget ? 0 : 1 - buffers_[next].region});
      }
      home_[i] = static_cast<int>(buffers_.size()) - 1;
    }
    for (const Buffer& buffer : buffers_) {
      bytes_[buffer.region] = std::max(bytes_[buffer.region], Bytes(buffer));
    }
  }

  int64_t bytes() const { return bytes_[0] + bytes_[1]; }

  // What pass `i` loads, if scratch starts at `start`.
  View At(size_t i, int64_t start) const {
    if (i <= in_source_) return ends_.source;
    if (home_[i] == kInTarget) return ends_.target;
    const auto& [shape, element, region] = buffers_[home_[i]];
    return binder_.Dense(shape, element, start + region * bytes_[0]);
  }

 private:
  static constexpr int kInTarget = -1;

  struct Buffer {
    Shape shape;
    Element element;
    int region = 0;
  };

  int64_t Bytes(const Buffer& buffer) const {
    return ScratchBytes(binder_.Dense(buffer.shape, buffer.element, 0));
  }

  // Widens `buffer` to hold what `group` loads, unless a second one is smaller.
  bool Share(Buffer& buffer, const Group& group) const {
    if (!group.in_place() || buffer.element != group.element) return false;
    Buffer wide = buffer;
    std::ranges::transform(buffer.shape, group.shape, wide.shape.begin(),
                           std::ranges::max);
    if (Bytes(wide) > Bytes(buffer) + Bytes({group.shape, group.element})) {
      return false;
    }
    buffer = wide;
    return true;
  }

  const Binder& binder_;
  const Ends& ends_;
  size_t in_source_;
  std::vector<int> home_;  // For each pass, the buffer that it loads.
  std::vector<Buffer> buffers_;
  int64_t bytes_[2] = {};
};

}  // namespace

std::vector<Shape> Shapes(Shape first, absl::Span<const Step> steps) {
  std::vector<Shape> shapes = {std::move(first)};
  for (const Step& step : steps) {
    shapes.push_back(shapes.back());
    shapes.back()[step.dim] = step.extent;
  }
  return shapes;
}

// A pass that fits between dense arrays may not fit between the ones that it
// gets. Its steps are then grouped again, apart. Single steps always fit.
std::vector<Pass> MakePasses(const Binder& binder, absl::Span<const Step> steps,
                             const Ends& ends, int64_t& scratch_end) {
  for (Vetoes vetoes;;) {
    const Groups groups = GroupSteps(binder, steps, ends, vetoes);
    const Homes homes(binder, groups, ends);
    const size_t known = vetoes.size();
    std::vector<Pass> passes;
    for (size_t i = 0; i < groups.size(); ++i) {
      const absl::Span<const Step> own = groups[i].steps;
      passes.push_back(binder.Bind(own, groups[i].shape,
                                   homes.At(i, scratch_end),
                                   homes.At(i + 1, scratch_end), ends));
      if (own.size() > 1 && groups.size() > 1 &&
          !binder.chip->Cost(passes.back())) {
        vetoes.insert({own.data(), own.size()});
      }
    }
    if (vetoes.size() > known) continue;
    scratch_end += homes.bytes();
    return passes;
  }
}

}  // namespace ndfft::internal
