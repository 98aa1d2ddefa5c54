#ifndef NDFFT_TESTING_EMULATOR_THREAD_ORDER_H_
#define NDFFT_TESTING_EMULATOR_THREAD_ORDER_H_

#include <algorithm>
#include <cstddef>
#include <optional>
#include <vector>

namespace ndfft::testing {

// How far a thread of a cluster has come. All meet the same barriers.
struct Clock {
  int thread = 0;
  unsigned block = 0;
  int barriers = 0;  // Of its block.
  int arrivals = 0;  // At the cluster's barrier.
  int waits = 0;
  int released = 0;  // The last arrival that published the stores before it.
  int acquired = 0;  // The last of those that the thread has waited for.

  void Publish() { released = arrivals + 1; }

  void Wait() {
    ++waits;
    acquired = std::min(released, waits);
  }
};

// Finds the accesses to a cluster's shared memory that no barrier orders.
class ThreadOrder {
 public:
  explicit ThreadOrder(size_t words) : users_(words) {}

  // Returns false if the thread has not waited for one that it must, or for the
  // start of a block that it may reach into.
  bool Access(size_t word, const Clock& now, bool write, bool remote) {
    Users& users = users_[word];
    const auto before = [&](const Clock& then, int known) {
      return then.thread == now.thread || then.arrivals < known ||
             (then.block == now.block && then.barriers < now.barriers);
    };
    const auto read = [&](const Clock& then) {
      return before(then, now.waits);
    };
    const bool ordered =
        (!users.writer || before(*users.writer, now.acquired)) &&
        (!write || std::ranges::all_of(users.readers, read));
    if (write) {
      users.writer = now;
      users.readers.clear();
    } else {
      users.readers.push_back(now);
    }
    if (remote) last_remote_ = now.arrivals;
    return ordered && (!remote || now.waits > 0);
  }

  // Whether a block has waited until no other one reaches into it.
  bool MayEnd(const Clock& now) const { return last_remote_ < now.waits; }

 private:
  struct Users {
    std::optional<Clock> writer = {};
    std::vector<Clock> readers = {};
  };

  std::vector<Users> users_;
  int last_remote_ = -1;
};

}  // namespace ndfft::testing

#endif  // NDFFT_TESTING_EMULATOR_THREAD_ORDER_H_
