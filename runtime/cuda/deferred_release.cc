#include "ndfft/runtime/cuda/deferred_release.h"

#include <atomic>
#include <cstdint>
#include <deque>
#include <iterator>
#include <map>
#include <memory>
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

using Place = std::pair<int, cudaStream_t>;  // A GPU and one of its streams.

struct State {
  std::atomic<int64_t> count = 0;  // Of `queued` and `orphans` together.

  std::mutex queued_mutex;  // Guards the two maps.
  // In the order in which the events happen.
  std::map<Place, std::deque<Queued>> queued;
  // Dropped during a capture, and waiting for an event.
  std::map<Place, std::vector<Owner>> unfenced;
  std::atomic<bool> has_unfenced = false;

  // Taken on CUDA's own thread, so never held across a CUDA call.
  std::mutex orphans_mutex;
  std::vector<Owner> orphans;  // Their graphs are gone.
};

State& GetState() {
  static absl::NoDestructor<State> state;
  return *state;
}

void Adopt(void* orphan) {
  const std::unique_ptr<Owner> owned(static_cast<Owner*>(orphan));
  State& state = GetState();
  const std::lock_guard lock(state.orphans_mutex);
  state.orphans.push_back(std::move(*owned));
  ++state.count;
}

// Has CUDA call Adopt once the graph under capture can run no more.
void GiveToGraph(cudaStream_t stream, Owner owner) {
  auto* const orphan = new Owner(std::move(owner));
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

// For a stream that is not capturing.
void KeepBehindEvent(const Place& place, Owner owner) {
  cudaStream_t stream = place.second;
  if (Succeeded(cudaStreamQuery(stream))) return;
  absl::StatusOr<Event> event = RecordEvent(stream);
  if (!event.ok()) {
    Succeeded(cudaStreamSynchronize(stream));
    return;
  }
  State& state = GetState();
  const std::lock_guard lock(state.queued_mutex);
  state.queued[place].push_back({*std::move(event), std::move(owner)});
  ++state.count;
}

void KeepUnfenced(const Place& place, Owner owner) {
  State& state = GetState();
  const std::lock_guard lock(state.queued_mutex);
  state.unfenced[place].push_back(std::move(owner));
  state.has_unfenced = true;
}

std::vector<Owner> TakeUnfenced(State& state, const Place& place) {
  const std::lock_guard lock(state.queued_mutex);
  auto entry = state.unfenced.extract(place);
  state.has_unfenced = !state.unfenced.empty();
  return entry.empty() ? std::vector<Owner>() : std::move(entry.mapped());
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

std::vector<Owner> TakeOrphans(State& state) {
  const std::lock_guard lock(state.orphans_mutex);
  return std::exchange(state.orphans, {});
}

}  // namespace

void DeferRelease(int ordinal, cudaStream_t stream, Owner owner,
                  bool used_before) {
  const RelaxedCaptureScope relaxed;
  if (IsCapturing(stream)) {
    const Owner shared = std::make_shared<Owner>(std::move(owner));
    if (used_before) KeepUnfenced({ordinal, stream}, shared);
    GiveToGraph(stream, shared);
    return;
  }
  FenceEarlierWork(ordinal, stream);
  KeepBehindEvent({ordinal, stream}, std::move(owner));
  ReleaseFinished();
}

void FenceEarlierWork(int ordinal, cudaStream_t stream) {
  State& state = GetState();
  if (!state.has_unfenced || IsCapturing(stream)) return;
  const RelaxedCaptureScope relaxed;
  std::vector<Owner> owners = TakeUnfenced(state, {ordinal, stream});
  if (owners.empty()) return;
  KeepBehindEvent({ordinal, stream},
                  std::make_shared<std::vector<Owner>>(std::move(owners)));
}

void ReleaseFinished() {
  State& state = GetState();
  if (state.count == 0) return;
  // The owners go with these lists, outside the locks: their destructors may
  // come back here.
  const RelaxedCaptureScope relaxed;
  const std::vector<Owner> finished = TakeFinished(state);
  const std::vector<Owner> orphans = TakeOrphans(state);
  state.count -= std::ssize(finished) + std::ssize(orphans);
}

}  // namespace ndfft::gpu
