// Tests the promises about queued work and stream capture, on a GPU.

#include <chrono>
#include <cstdlib>
#include <memory>
#include <optional>
#include <thread>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "absl/functional/function_ref.h"
#include "cuda_runtime_api.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "ndfft/runtime/cuda/resident.h"
#include "ndfft/runtime/queue.h"
#include "ndfft/runtime/test_support.h"
#include "ndfft/tensor/copy.h"
#include "ndfft/tensor/tensor.h"
#include "ndfft/testing/status_matchers.h"

namespace ndfft::testing {
namespace {

using ::testing::Each;
using ::testing::ElementsAre;

cudaStream_t Native(const Stream& stream) {
  return static_cast<cudaStream_t>(stream.native_handle());
}

// Keeps what is enqueued next waiting for a while.
void Stall(const Stream& stream) {
  const auto sleep = [](void*) {
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
  };
  ASSERT_EQ(cudaLaunchHostFunc(Native(stream), sleep, nullptr), cudaSuccess);
}

bool IsBusy(const Stream& stream) {
  return cudaStreamQuery(Native(stream)) == cudaErrorNotReady;
}

Tensor Filled(const Stream& stream, float value) {
  return *Tensor::FromHost(stream, {1000}, std::vector<float>(1000, value));
}

// A capture in CUDA's strictest mode, which must come out valid.
class Graph {
 public:
  Graph(const Stream& stream, absl::FunctionRef<void()> work)
      : stream_(Native(stream)) {
    EXPECT_EQ(cudaStreamBeginCapture(stream_, cudaStreamCaptureModeGlobal),
              cudaSuccess);
    work();
    cudaGraph_t graph = nullptr;
    EXPECT_EQ(cudaStreamEndCapture(stream_, &graph), cudaSuccess);
    EXPECT_EQ(cudaGraphInstantiate(&instance_, graph), cudaSuccess);
    cudaGraphDestroy(graph);
  }
  ~Graph() { cudaGraphExecDestroy(instance_); }

  void Replay() { EXPECT_EQ(cudaGraphLaunch(instance_, stream_), cudaSuccess); }

 private:
  cudaStream_t stream_;
  cudaGraphExec_t instance_ = nullptr;
};

// CUDA tells us of a graph's end from a thread of its own, so this waits.
bool IsReleased(const std::shared_ptr<int>& owner, const Stream& stream) {
  for (int i = 0; i < 1000 && owner.use_count() > 1; ++i) {
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
    EXPECT_THAT(stream.Synchronize(), IsOk());
  }
  return owner.use_count() == 1;
}

using LifetimesTest = GpuTest;

TEST_F(LifetimesTest, OwnerOutlastsQueuedWorkWithoutBlocking) {
  const Tensor memory = Filled(stream(), 1);
  const auto owner = std::make_shared<int>();
  Stall(stream());
  NDFFT_ASSERT_OK(Tensor::Wrap(stream(), memory.spec(), memory.data(), owner));
  EXPECT_TRUE(IsBusy(stream()));
  EXPECT_EQ(owner.use_count(), 2);
  NDFFT_ASSERT_OK(stream().Synchronize());
  EXPECT_EQ(owner.use_count(), 1);
}

TEST_F(LifetimesTest, MemoryOutlastsTheWorkOfAnotherStream) {
  const Stream other = NewStream();
  const Tensor result = Filled(other, 0);
  {
    const Tensor view = *Filled(stream(), 1).To(other);
    Stall(other);
    NDFFT_ASSERT_OK(result.CopyFrom(view));
  }
  const Tensor reuse = Filled(stream(), 2);
  EXPECT_THAT(*result.ToHost<float>(), Each(1));
}

TEST_F(LifetimesTest, ToOrdersStreamsWithoutBlocking) {
  const Stream other = NewStream();
  const Tensor ones = Filled(stream(), 1);
  const Tensor x = Filled(stream(), 0);
  Stall(stream());
  NDFFT_ASSERT_OK(x.CopyFrom(ones));
  const Tensor view = *x.To(other);
  EXPECT_TRUE(IsBusy(stream()));
  EXPECT_THAT(*view.ToHost<float>(), Each(1));
}

TEST_F(LifetimesTest, FromHostHasReadEvenPinnedMemory) {
  void* pinned = nullptr;
  ASSERT_EQ(cudaMallocHost(&pinned, sizeof(float)), cudaSuccess);
  *static_cast<float*>(pinned) = 1;
  Stall(stream());
  const Tensor x = *Tensor::FromHost(stream(), DType::kF32, {1}, pinned, 4);
  *static_cast<float*>(pinned) = 2;
  EXPECT_THAT(*x.ToHost<float>(), ElementsAre(1));
  cudaFreeHost(pinned);
}

TEST_F(LifetimesTest, RefusesWhatCannotBeCapturedAndKeepsTheCapture) {
  const Tensor x = Filled(stream(), 1);
  const Stream other = NewStream();
  const auto refused = StatusIs(absl::StatusCode::kFailedPrecondition, "graph");
  Graph(stream(), [&] {
    EXPECT_TRUE(internal::IsCapturing(stream()));
    EXPECT_THAT(stream().Synchronize(), refused);
    EXPECT_THAT(stream().WaitFor(other), refused);
    EXPECT_THAT(x.ToHost<float>(), refused);
    EXPECT_THAT(Tensor::FromHost(stream(), {1}, std::vector{1.0}), refused);
    EXPECT_THAT(x.Cast(DType::kBC32), refused);  // No test has compiled it.
  }).Replay();
  EXPECT_THAT(*x.ToHost<float>(), Each(1));
}

TEST_F(LifetimesTest, GraphKeepsWhatIsDroppedDuringCapture) {
  std::optional<Tensor> input = Filled(stream(), 1);
  const Tensor output = Filled(stream(), 0);
  NDFFT_ASSERT_OK(input->Flip({0})->Contiguous());  // Loads the kernel.
  const auto owner = std::make_shared<int>();
  {
    Graph graph(stream(), [&] {
      NDFFT_ASSERT_OK(output.CopyFrom(*input->Flip({0})->Contiguous()));
      input.reset();
      internal::ReleaseAfterQueuedWork(stream(), owner);
    });
    const Tensor reuse = Filled(stream(), 2);
    graph.Replay();
    graph.Replay();
    EXPECT_THAT(*output.ToHost<float>(), Each(1));
    EXPECT_EQ(owner.use_count(), 2);
  }
  EXPECT_TRUE(IsReleased(owner, stream()));
}

TEST_F(LifetimesTest, WhatIsDroppedDuringCaptureOutlastsEarlierWork) {
  const Stream other = NewStream();
  const auto owner = std::make_shared<int>();
  Stall(stream());
  {
    const Graph graph(
        stream(), [&] { internal::ReleaseAfterQueuedWork(stream(), owner); });
  }
  std::this_thread::sleep_for(std::chrono::milliseconds(20));
  NDFFT_ASSERT_OK(other.Synchronize());  // Drops whatever may go.
  const bool kept = owner.use_count() == 2;
  EXPECT_TRUE(kept || !IsBusy(stream()));
  EXPECT_TRUE(IsReleased(owner, stream()));
}

TEST_F(LifetimesTest, AGraphAloneKeepsWhatOnlyItsWorkUses) {
  const auto owner = std::make_shared<int>();
  {
    const Graph graph(stream(),
                      [&] { internal::KeepForThisWork(stream(), owner); });
    EXPECT_EQ(owner.use_count(), 2);
  }
  EXPECT_TRUE(IsReleased(owner, NewStream()));
}

TEST_F(LifetimesTest, WorkOutsideACaptureLeavesItValid) {
  // Unlike ours, this kind of stream is also spoilt by work on the legacy one.
  cudaStream_t native = nullptr;
  ASSERT_EQ(cudaStreamCreate(&native), cudaSuccess);
  const absl::Cleanup destroy = [native] { cudaStreamDestroy(native); };
  const Stream blocking = *Stream::Borrow(device(), native);
  const Tensor ones = Filled(blocking, 1);
  const Tensor output = Filled(blocking, 0);
  const auto work = [&](DType fresh) {
    const std::vector<char> table(4 << 20);
    NDFFT_ASSERT_OK(
        gpu::ResidentMemory::Upload(device(), table.data(), table.size()));
    NDFFT_ASSERT_OK(
        internal::PrepareCopy(device(), ones.spec(), {fresh, {1000}, {1}}));
    const Stream other = NewStream();
    const Tensor x = Filled(other, 3);
    NDFFT_ASSERT_OK(
        Tensor::Wrap(other, x.spec(), x.data(), std::make_shared<int>()));
    EXPECT_THAT(*x.ToHost<float>(), Each(3));
    other.allocator().Trim();
  };
  Graph(blocking, [&] {
    work(DType::kF64);
    std::thread(work, DType::kC128).join();
    NDFFT_ASSERT_OK(output.CopyFrom(ones));
  }).Replay();
  EXPECT_THAT(*output.ToHost<float>(), Each(1));
}

TEST_F(LifetimesTest, AFullGpuIsAnErrorThatLeavesNoTrace) {
  size_t free_bytes = 0;
  size_t all_bytes = 0;
  ASSERT_EQ(cudaMemGetInfo(&free_bytes, &all_bytes), cudaSuccess);
  EXPECT_THAT(Tensor::Empty(stream(), DType::kF32,
                            {static_cast<int64_t>(all_bytes / 4)}),
              StatusIs(absl::StatusCode::kResourceExhausted, "cuda:0"));
  EXPECT_EQ(cudaGetLastError(), cudaSuccess);
  EXPECT_THAT(*Filled(stream(), 1).ToHost<float>(), Each(1));
}

TEST_F(LifetimesTest, BorrowsTheLegacyStreamButNotThePerThreadOne) {
  const Stream legacy = *Stream::Borrow(device(), nullptr);
  EXPECT_EQ(legacy, *Stream::Borrow(device(), cudaStreamLegacy));
  EXPECT_THAT(*Filled(legacy, 1).Flip({0})->ToHost<float>(), Each(1));
  EXPECT_THAT(Stream::Borrow(device(), cudaStreamPerThread),
              IsInvalid("every thread"));
}

TEST_F(LifetimesTest, LeavesTheCurrentDeviceAlone) {
  const absl::StatusOr<Device> second = Device::Cuda(1);
  if (!second.ok()) GTEST_SKIP() << second.status();
  const Tensor x = *Filled(stream(), 1).To(*Stream::Create(*second));
  EXPECT_THAT(*x.Flip({0})->ToHost<float>(), Each(1));
  int current = -1;
  cudaGetDevice(&current);
  EXPECT_EQ(current, 0);
}

TEST_F(LifetimesTest, ProcessMayExitWithWorkQueued) {
  GTEST_FLAG_SET(death_test_style,
                 "threadsafe");  // CUDA does not survive fork.
  const auto leave = [&] {
    static const Tensor kept = Filled(stream(), 1);
    Stall(stream());
    Tensor::Wrap(stream(), kept.spec(), kept.data(), std::make_shared<int>())
        ->Flip({0})
        ->Contiguous()
        .IgnoreError();
    std::exit(0);
  };
  EXPECT_EXIT(leave(), ::testing::ExitedWithCode(0), "");
}

}  // namespace
}  // namespace ndfft::testing
