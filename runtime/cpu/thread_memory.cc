#include "ndfft/runtime/cpu/thread_memory.h"

#include <array>
#include <cstddef>
#include <cstdlib>
#include <list>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "ndfft/runtime/cpu/process_lock.h"

namespace ndfft::cpu {
namespace {

using Shelves = std::array<ThreadMemory::Shelf, ThreadMemory::kShelves>;

// Guarded by ProcessLock. They are not in the threads' own storage, which a
// forked child reuses without ending those threads.
std::list<Shelves>& AllShelves() {
  return ProcessWide([] { return std::list<Shelves>(); });
}

void Empty(Shelves& shelves) {
  for (ThreadMemory::Shelf& shelf : shelves) {
    std::free(shelf.data.exchange(nullptr));
  }
}

Shelves& OwnShelves() {
  constinit thread_local Shelves* own = nullptr;
  if (own != nullptr) return *own;
  // The destructor of a static object may run a transform after this has run.
  // That gets new shelves, which stay.
  thread_local const absl::Cleanup remove = [] {
    Empty(*own);
    const ProcessLock lock;
    AllShelves().remove_if([](const Shelves& each) { return &each == own; });
    own = nullptr;
  };
  const ProcessLock lock;
  own = &AllShelves().emplace_back();
  return *own;
}

}  // namespace

ThreadMemory::ThreadMemory(int shelf)
    : shelf_(&OwnShelves()[shelf]), data_(shelf_->data.exchange(nullptr)) {}

void ThreadMemory::Reset(void* data, size_t bytes) {
  std::free(std::exchange(data_, data));
  shelf_->bytes = bytes;
}

void TrimThreadMemory() {
  const ProcessLock lock;
  for (Shelves& shelves : AllShelves()) Empty(shelves);
}

}  // namespace ndfft::cpu
