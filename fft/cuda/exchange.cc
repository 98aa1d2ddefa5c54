#include "ndfft/fft/cuda/exchange.h"

#include <algorithm>
#include <climits>
#include <utility>
#include <vector>

#include "ndfft/fft/cuda/kernel/config.h"
#include "ndfft/fft/cuda/kernel/seat.h"

namespace ndfft::gpu {
namespace {

constexpr int kBankRowBytes = 128;
constexpr int kSampledThreads = 96;

// A point that a thread touches: the first of its butterfly, which stands for
// all, as the others are the same distance from it in every thread.
struct Touch {
  int thread;
  int line;
  int point;
};

// The stage's threads read or write runs of `done` points, `radix` runs apart.
void AddTouches(const SweepConfig& sweep, bool across, int count, int done,
                int radix, std::vector<Touch>& touches) {
  const int first = touches.empty() ? 0 : kSampledThreads;
  for (int thread = 0; thread < kSampledThreads; ++thread) {
    const Seat seat = SeatOf(thread, sweep.lines, sweep.threads, across);
    if (!seat.taken || seat.rank >= count) continue;
    touches.push_back({first + thread, seat.line,
                       seat.rank / done * done * radix + seat.rank % done});
  }
}

// Shared memory serves `banks` neighbouring threads at a time, in as many turns
// as the most of them that meet in a bank.
int Turns(const std::vector<Touch>& touches, Exchange exchange, int run,
          int banks) {
  int total = 0;
  for (size_t i = 0; i < touches.size();) {
    int load[kWarp] = {};
    int most = 0;
    const int end = touches[i].thread | (banks - 1);
    for (; i < touches.size() && touches[i].thread <= end; ++i) {
      const auto [thread, line, point] = touches[i];
      const int index =
          line * exchange.pitch + point + point / run * exchange.pad;
      most = std::max(most, ++load[index & (banks - 1)]);
    }
    total += most;
  }
  return total;
}

// Tries every layout, and keeps the smallest of those with the fewest turns.
Exchange BestLayout(const std::vector<Touch>& touches, int points, int run,
                    int banks, int most_pitch) {
  Exchange best = {.pitch = points};
  std::pair least(INT_MAX, 0);
  for (int pad = 0; pad < std::min(banks, run / 4 + 2); ++pad) {
    const int size = points + (points - 1) / run * pad;
    for (int pitch = size; pitch < size + banks && pitch <= most_pitch;
         ++pitch) {
      const std::pair cost(Turns(touches, {pitch, pad}, run, banks), pitch);
      if (cost < least) {
        least = cost;
        best = {pitch, pad};
      }
    }
  }
  return best;
}

}  // namespace

int LayOutExchanges(SweepConfig& sweep, int point_bytes, int budget) {
  const int banks = kBankRowBytes / point_bytes;
  const int most_pitch = budget / point_bytes / sweep.lines;
  const int joint = sweep.joint();
  int pitch = 0;
  for (int s = 0; s + 1 < sweep.stage_count; ++s) {
    if (s == joint) continue;
    Stage& from = sweep.stages[s];
    const Stage& to = sweep.stages[s + 1];
    std::vector<Touch> touches;
    AddTouches(sweep, from.across, sweep.points / from.radix, from.done,
               from.radix, touches);
    AddTouches(sweep, to.across, sweep.points / to.radix, 1, 1, touches);
    from.exchange =
        BestLayout(touches, sweep.points, to.done, banks, most_pitch);
    pitch = std::max(pitch, from.exchange.pitch);
  }
  if (sweep.domain != Domain::kComplex || sweep.target.gather.pairs > 0) {
    const bool from_half = sweep.domain == Domain::kComplexToReal;
    std::vector<Touch> touches;
    AddTouches(sweep, sweep.stages[from_half ? 0 : joint].across, sweep.points,
               1, 1, touches);
    AddTouches(sweep, (from_half ? sweep.source : sweep.target).across,
               sweep.points, 1, 1, touches);
    const int bins = sweep.points + 1;
    sweep.natural_pitch =
        BestLayout(touches, bins, bins, banks, most_pitch).pitch;
    pitch = std::max(pitch, sweep.natural_pitch);
  }
  return sweep.lines * pitch * point_bytes;
}

}  // namespace ndfft::gpu
