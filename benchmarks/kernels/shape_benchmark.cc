// Times the best-ranked shapes of each pass of a table beside the cost model's
// estimate. The model's constants are fitted to what this prints.

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <iostream>
#include <memory>
#include <string>
#include <vector>

#include "absl/flags/flag.h"
#include "absl/flags/parse.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "ndfft/benchmarks/gpu/case.h"
#include "ndfft/benchmarks/kernels/workload_program.h"
#include "ndfft/benchmarks/random_input.h"
#include "ndfft/benchmarks/workload.h"
#include "ndfft/fft/cuda/engine.h"
#include "ndfft/fft/cuda/fused.h"
#include "ndfft/fft/cuda/model/shape_search.h"
#include "ndfft/runtime/cpu/parallel_for.h"
#include "ndfft/runtime/status_macros.h"

ABSL_FLAG(std::string, table, "benchmarks/gpu_workloads.tsv", "the workloads");
ABSL_FLAG(size_t, shapes, 16, "how many shapes of each pass to time");

namespace ndfft::benchmarks {
namespace {

using Kernels = absl::StatusOr<std::unique_ptr<internal::Executable>>;

// Both planes of a planar tensor lie in the same memory, one after the other.
void* SecondHalf(const Tensor& tensor) {
  const size_t bytes = SpannedElements(tensor.spec()) * SizeOf(tensor.dtype());
  return static_cast<char*>(tensor.data()) + bytes / 2;
}

absl::StatusOr<double> Time(const Stream& stream, const Tensor& input,
                            const Tensor& output,
                            const internal::Executable& kernels) {
  const auto floats =
      static_cast<int64_t>(kernels.workspace_bytes() / sizeof(float));
  NDFFT_ASSIGN_OR_RETURN(const Tensor scratch,
                         RandomInput({DType::kF32, {floats + 1}}).On(stream));
  const internal::Addresses addresses = {.input = input.data(),
                                         .input_imag = SecondHalf(input),
                                         .output = output.data(),
                                         .output_imag = SecondHalf(output),
                                         .scratch = scratch.data()};
  return Timer{.stream = stream, .bursts = 3}.Microseconds(
      [&]() -> absl::StatusOr<bool> {
        NDFFT_RETURN_IF_ERROR(kernels.Run(stream, addresses));
        return true;
      });
}

absl::Status TimeShapes(const Stream& stream, const gpu::Driver& driver,
                        const Workload& workload) {
  NDFFT_ASSIGN_OR_RETURN(const internal::Program program,
                         ProgramOf(workload, driver.limits()));
  NDFFT_ASSIGN_OR_RETURN(const Tensor input,
                         RandomInput(workload.input).On(stream));
  NDFFT_ASSIGN_OR_RETURN(const Tensor output,
                         RandomInput(workload.output).On(stream));
  for (const internal::Pass& pass : program.passes) {
    std::vector<gpu::PassShape> shapes = RankShapes(pass, driver.limits());
    shapes.resize(std::min(shapes.size(), absl::GetFlag(FLAGS_shapes)));
    const internal::Program lone = {
        {pass}, {}, {{internal::Task{}}}, program.scratch_bytes};
    std::vector<Kernels> kernels(shapes.size());
    cpu::ParallelFor(cpu::MaxThreads(), std::ssize(shapes),
                     [&](int64_t i, int) {
                       kernels[i] = CompileShapes(driver, lone, {shapes[i]});
                     });
    for (size_t i = 0; i < shapes.size(); ++i) {
      NDFFT_RETURN_IF_ERROR(kernels[i].status());
      NDFFT_ASSIGN_OR_RETURN(const double time,
                             Time(stream, input, output, **kernels[i]));
      absl::PrintF(
          "%s\t%.0f\t%.1f\t%s\n", workload.name, shapes[i].cycles, time,
          absl::StrReplaceAll((*kernels[i])->Explain(), {{"\n", " "}}));
    }
  }
  return absl::OkStatus();
}

absl::Status Run() {
  NDFFT_ASSIGN_OR_RETURN(const auto workloads,
                         ReadWorkloads(absl::GetFlag(FLAGS_table)));
  NDFFT_ASSIGN_OR_RETURN(const Device device, Device::Cuda());
  NDFFT_ASSIGN_OR_RETURN(const Stream stream, Stream::Create(device));
  NDFFT_ASSIGN_OR_RETURN(const gpu::Driver* driver, gpu::DriverOf(device));
  std::puts("row\testimated_cycles\tmicroseconds\tshape");
  for (const Workload& workload : workloads) {
    NDFFT_RETURN_IF_ERROR(TimeShapes(stream, *driver, workload));
  }
  return absl::OkStatus();
}

}  // namespace
}  // namespace ndfft::benchmarks

int main(int argc, char** argv) {
  absl::ParseCommandLine(argc, argv);
  const absl::Status status = ndfft::benchmarks::Run();
  if (!status.ok()) std::cerr << status << "\n";
  return status.ok() ? 0 : 1;
}
