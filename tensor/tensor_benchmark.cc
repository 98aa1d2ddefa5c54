// What tensors cost on the best device, apart from any transform.

#include <complex>
#include <cstdint>
#include <vector>

#include "absl/log/absl_check.h"
#include "benchmark/benchmark.h"
#include "ndfft/runtime/device.h"
#include "ndfft/runtime/stream.h"
#include "ndfft/tensor/tensor.h"

namespace ndfft {
namespace {

Stream NewStream(int64_t threads = 0) {
  return Stream::Create(Device::Best(),
                        {.cpu_threads = static_cast<int>(threads)})
      .value();
}

void Borrow(benchmark::State& state) {
  const Stream stream = NewStream();
  for ([[maybe_unused]] auto _ : state) {
    ABSL_CHECK_OK(Stream::Borrow(stream.device(), stream.native_handle()));
  }
}
BENCHMARK(Borrow);

void AllocateAndFree(benchmark::State& state) {
  const Stream stream = NewStream();
  for ([[maybe_unused]] auto _ : state) {
    ABSL_CHECK_OK(Tensor::Empty(stream, DType::kC64, {state.range(), 1024}));
  }
}
BENCHMARK(AllocateAndFree)->Arg(1)->Arg(4096);

void HostRoundTrip(benchmark::State& state) {
  const Stream stream = NewStream(state.range());
  std::vector<std::complex<double>> values(1 << 20);
  for ([[maybe_unused]] auto _ : state) {
    ABSL_CHECK_OK(
        Tensor::FromHost(stream, {1 << 20}, values)
            ->ToHost(values.data(), values.size() * sizeof(values[0])));
  }
}
BENCHMARK(HostRoundTrip)
    ->ArgName("threads")
    ->Range(1, 8)
    ->Arg(2)
    ->Arg(4)
    ->UseRealTime();

void Gather(benchmark::State& state, DType dtype, const Dims& shape,
            const Dims& strides) {
  constexpr int kBurst = 10;
  const Stream stream = NewStream();
  const Tensor from = Tensor::Zeros(stream, dtype, {1 << 25})
                          ->AsStrided(shape, strides)
                          .value();
  const Tensor to = from.Cast(dtype).value();
  while (state.KeepRunningBatch(kBurst)) {
    for (int i = 0; i < kBurst; ++i) ABSL_CHECK_OK(to.CopyFrom(from));
    ABSL_CHECK_OK(stream.Synchronize());
  }
  state.SetBytesProcessed(state.iterations() * 2 * to.element_count() *
                          static_cast<int64_t>(SizeOf(dtype)));
}
BENCHMARK_CAPTURE(Gather, dense, DType::kC64, {4096, 4096}, {4096, 1})
    ->UseRealTime();
BENCHMARK_CAPTURE(Gather, pitched, DType::kC64, {4096, 4096}, {4100, 1})
    ->UseRealTime();
BENCHMARK_CAPTURE(Gather, pitched_real, DType::kF32, {64, 512, 512},
                  {300000, 520, 1})
    ->UseRealTime();
BENCHMARK_CAPTURE(Gather, transposed, DType::kC64, {4096, 4096}, {1, 4096})
    ->UseRealTime();
BENCHMARK_CAPTURE(Gather, channels_last, DType::kF32, {8, 3, 1 << 20},
                  {3 << 20, 1, 3})
    ->UseRealTime();

}  // namespace
}  // namespace ndfft
