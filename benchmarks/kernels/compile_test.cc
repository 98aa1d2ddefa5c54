// Compiles the kernels of the workload table with NVRTC. It needs no GPU.

#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "gtest/gtest.h"
#include "ndfft/benchmarks/kernels/workload_program.h"
#include "ndfft/benchmarks/workload.h"
#include "ndfft/fft/cuda/instance.h"
#include "ndfft/fft/cuda/model/known_gpus.h"
#include "ndfft/fft/cuda/model/shape_search.h"
#include "ndfft/fft/cuda/relay.h"
#include "ndfft/runtime/cuda/compiler.h"
#include "ndfft/testing/status_matchers.h"

namespace ndfft::benchmarks {
namespace {

// A few spilled registers cost little. An array of points that the compiler
// could not keep in registers takes more than this, and costs a lot.
constexpr int kMostStackBytes = 256;

void ExpectTableCompiles(const gpu::GpuLimits& limits) {
  NDFFT_ASSERT_OK_AND_ASSIGN(const std::vector<Workload> workloads,
                             ReadWorkloads("benchmarks/gpu_workloads.tsv"));
  std::set<std::string> seen;
  for (const Workload& workload : workloads) {
    SCOPED_TRACE(workload.name);
    NDFFT_ASSERT_OK_AND_ASSIGN(const internal::Program program,
                               ProgramOf(workload, limits));
    std::vector<gpu::PassShape> shapes;
    for (const internal::Pass& pass : program.passes) {
      const std::optional<gpu::PassShape> shape = ChooseShape(pass, limits);
      if (!shape) FAIL() << "no block fits a pass";
      shapes.push_back(*shape);
    }
    for (const auto& launch : PlanRelay(program.passes, shapes, limits)) {
      const gpu::KernelSource source = InstanceOf(launch);
      if (!seen.insert(source.Identity()).second) continue;
      NDFFT_ASSERT_OK_AND_ASSIGN(const gpu::Cubin cubin,
                                 CompileKernel(source, limits.sm));
      const size_t end = cubin.log.find(" bytes stack frame");
      ASSERT_NE(end, std::string::npos) << cubin.log;
      EXPECT_LE(std::stoi(cubin.log.substr(cubin.log.rfind(' ', end - 1))),
                kMostStackBytes)
          << cubin.log;
    }
  }
}

TEST(CompileTest, TableCompilesForSm80) { ExpectTableCompiles(gpu::kA100); }
TEST(CompileTest, TableCompilesForSm90) { ExpectTableCompiles(gpu::kH100); }

}  // namespace
}  // namespace ndfft::benchmarks
