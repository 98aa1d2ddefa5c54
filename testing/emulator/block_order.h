#ifndef NDFFT_TESTING_EMULATOR_BLOCK_ORDER_H_
#define NDFFT_TESTING_EMULATOR_BLOCK_ORDER_H_

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <unordered_map>
#include <vector>

namespace ndfft::testing {

// Blocks run one after the other here, but at once on a GPU. This finds the
// accesses to a ring that no counter orders.
class BlockOrder {
 public:
  void Start(unsigned block) {
    block_ = block;
    awaited_ = {block};
  }

  void Release(const int* counter) {
    released_[counter].insert(awaited_.begin(), awaited_.end());
  }

  void Acquire(const int* counter) {
    const std::set<unsigned>& blocks = released_[counter];
    awaited_.insert(blocks.begin(), blocks.end());
  }

  // Returns false if the running block has not waited for one that it must.
  bool Access(uintptr_t address, bool write) {
    Users& users = users_[address];
    const auto awaited = [&](unsigned block) {
      return awaited_.contains(block);
    };
    const bool ordered =
        (!users.writer || awaited(*users.writer)) &&
        (!write || std::ranges::all_of(users.readers, awaited));
    if (write) users = {.writer = block_};
    if (!write) users.readers.push_back(block_);
    return ordered;
  }

 private:
  struct Users {
    std::optional<unsigned> writer = {};
    std::vector<unsigned> readers = {};
  };

  unsigned block_ = 0;
  std::set<unsigned> awaited_;
  std::map<const int*, std::set<unsigned>> released_;
  std::unordered_map<uintptr_t, Users> users_;
};

}  // namespace ndfft::testing

#endif  // NDFFT_TESTING_EMULATOR_BLOCK_ORDER_H_
