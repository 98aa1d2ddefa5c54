// The planner's output, as plain data. An engine runs it.

#ifndef NDFFT_FFT_IR_PROGRAM_H_
#define NDFFT_FFT_IR_PROGRAM_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "absl/status/status.h"
#include "ndfft/fft/ir/loops.h"
#include "ndfft/fft/ir/pass.h"
#include "ndfft/fft/ir/sum.h"

namespace ndfft::internal {

// One of a program's passes or sums.
struct Task {
  bool is_sum = false;
  size_t index = 0;
};

// Tasks that take turns on chunks of the data, so that little scratch serves a
// large call. Their `turns` have the same extents. Most rounds have one turn.
using Round = std::vector<Task>;

struct Program {
  std::vector<Pass> passes;
  std::vector<Sum> sums;
  std::vector<Round> rounds;
  int64_t scratch_bytes = 0;

  const Loops& TurnsOf(Task task) const {
    return task.is_sum ? sums[task.index].turns : passes[task.index].turns;
  }
};

// Calls run(task, offsets) for each turn of each task, in order, until one
// returns an error.
template <typename Function>
absl::Status ForEachTurn(const Program& program, const Function& run) {
  for (const Round& round : program.rounds) {
    const int64_t turns = Count(program.TurnsOf(round.front()));
    for (int64_t turn = 0; turn < turns; ++turn) {
      for (const Task task : round) {
        Strides offsets;
        Advance(offsets, program.TurnsOf(task), turn);
        if (absl::Status status = run(task, offsets); !status.ok()) {
          return status;
        }
      }
    }
  }
  return absl::OkStatus();
}

// Rounds up to what every size of scratch, and offset into it, is a multiple
// of.
inline int64_t AlignScratch(int64_t bytes) { return (bytes + 255) / 256 * 256; }

}  // namespace ndfft::internal

#endif  // NDFFT_FFT_IR_PROGRAM_H_
