#include "ndfft/runtime/cuda/deferred_release.h"

#include <atomic>
#include <cstdint>
#include <deque>
#include <iterator>
#include <map>
#include <mutex>
#include <utility>
#include <vector>

#include "absl/base/no_destructor.h"
#include "absl/status/statusor.h"
#include "ndfft/runtime/cuda/api.h"

namespace ndfft::gpu {
namespace {

using Owner = std::shared_ptr<void>;

struct Queued {
  Event work_done;
  Owner owner;
};

// An owner that no event can speak for, because its stream was capturing.
struct Orphan {
  int ordinal;
  Owner owner;
};

struct State {
  std::atomic<int64_t> count = 0;  // Of `queued` and `orphans` together.

  std::mutex queued_mutex;
  // By GPU and stream, in the order in which the events happen.
  std::map<std::pair<int, cudaStream_t>, std::deque<Queued>> queued;

  // Taken on CUDA's own thread, so never held across a CUDA call.
  std::mutex orphans_mutex;
  std::vector<Orphan> orphans;
};

State& GetState() {
  static absl::NoDestructor<State> state;
  return *state;
}

void Adopt(void* orphan) {
  const std::unique_ptr<Orphan> owned(static_cast<Orphan*>(orphan));
  State& state = GetState();
  const std::lock_guard lock(state.orphans_mutex);
  state.orphans.push_back(std::move(*owned));
  ++state.count;
}

// Has CUDA call Adopt once the graph under capture can run no more.
void GiveToGraph(cudaStream_t stream, Orphan* orphan) {
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  cudaGraph_t graph = nullptr;
  cudaUserObject_t object = nullptr;
  if (!Succeeded(cudaStreamGetCaptureInfo(stream, &status, nullptr, &graph)) ||
      status != cudaStreamCaptureStatusActive ||
      !Succeeded(cudaUserObjectCreate(&object, orphan, Adopt, 1,
                                      cudaUserObjectNoDestructorSync))) {
    Adopt(orphan);
    return;
  }
  Succeeded(cudaGraphRetainUserObject(graph, object));
  Succeeded(cudaUserObjectRelease(object));
}

// Waits for every stream of a GPU, as freeing plain memory does.
// cudaDeviceSynchronize would spoil a capture on any thread.
void WaitForGpu(int ordinal) {
  const DeviceScope scope(ordinal);
  void* block = nullptr;
  if (Succeeded(cudaMalloc(&block, 1))) Succeeded(cudaFree(block));
}

std::vector<Owner> TakeFinished(State& state) {
  std::vector<Owner> owners;
  const std::lock_guard lock(state.queued_mutex);
  for (auto entry = state.queued.begin(); entry != state.queued.end();) {
    std::deque<Queued>& queue = entry->second;
    while (!queue.empty() && HasHappened(queue.front().work_done)) {
      owners.push_back(std::move(queue.front().owner));
      queue.pop_front();
    }
    entry = queue.empty() ? state.queued.erase(entry) : std::next(entry);
  }
  return owners;
}

std::vector<Orphan> TakeOrphans(State& state) {
  const std::lock_guard lock(state.orphans_mutex);
  return std::exchange(state.orphans, {});
}

}  // namespace

void DeferRelease(int ordinal, cudaStream_t stream, Owner owner) {
  const RelaxedCaptureScope relaxed;
  if (IsCapturing(stream)) {
    GiveToGraph(stream, new Orphan{ordinal, std::move(owner)});
    return;
  }
  if (!Succeeded(cudaStreamQuery(stream))) {
    if (absl::StatusOr<Event> event = RecordEvent(stream); event.ok()) {
      State& state = GetState();
      const std::lock_guard lock(state.queued_mutex);
      state.queued[{ordinal, stream}].push_back(
          {*std::move(event), std::move(owner)});
      ++state.count;
    } else {
      Succeeded(cudaStreamSynchronize(stream));
    }
  }
  ReleaseFinished();
}

void ReleaseFinished() {
  State& state = GetState();
  if (state.count == 0) return;
  // The owners go with these lists, outside the locks: their destructors may
  // come back here.
  const RelaxedCaptureScope relaxed;
  const std::vector<Owner> finished = TakeFinished(state);
  const std::vector<Orphan> orphans = TakeOrphans(state);
  state.count -= std::ssize(finished) + std::ssize(orphans);
  // Work queued before a capture began is not ordered with the graph.
  for (const Orphan& orphan : orphans) WaitForGpu(orphan.ordinal);
}

}  // namespace ndfft::gpu
