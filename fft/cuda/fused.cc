#include "ndfft/fft/cuda/fused.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "ndfft/fft/cpu/run/chirp_spectrum.h"
#include "ndfft/fft/cuda/device_tables.h"
#include "ndfft/fft/cuda/instance.h"
#include "ndfft/fft/cuda/launch.h"
#include "ndfft/fft/cuda/model/gpu_chip.h"
#include "ndfft/fft/cuda/model/shape_search.h"
#include "ndfft/fft/cuda/model/tiling.h"
#include "ndfft/fft/cuda/relay.h"
#include "ndfft/fft/cuda/sum_launch.h"
#include "ndfft/fft/ir/explain.h"
#include "ndfft/fft/planner/planner.h"
#include "ndfft/runtime/queue.h"
#include "ndfft/runtime/status_macros.h"

namespace ndfft::gpu {
namespace {

using internal::Addresses;
using internal::Pass;
using internal::Program;
using internal::Strides;

Pointers PointersOf(const Pass& pass, const Addresses& addresses,
                    const Strides& turn) {
  const internal::Memory& source = pass.sweeps.front().source.memory;
  const internal::Memory& target = pass.sweeps.back().target.memory;
  Pointers pointers = {.source = addresses.Real(source, turn.source),
                       .source_imag = addresses.Imag(source, turn.source_imag),
                       .target = addresses.Real(target, turn.target),
                       .target_imag = addresses.Imag(target, turn.target_imag),
                       .window = addresses.window};
  for (const internal::Sweep& sweep : pass.sweeps) {
    for (const auto* factor : {&sweep.source_weights, &sweep.filter}) {
      if (*factor && FactorRole(**factor) == &Strides::filter) {
        pointers.filter = addresses.Real((*factor)->memory, turn.filter);
      }
    }
  }
  return pointers;
}

const void* LastArgument(const Launch& launch) {
  if (const auto* slabs = std::get_if<SlabKernel>(&launch.kernel)) {
    return &slabs->arguments;
  }
  return std::get<SweepKernel>(launch.kernel).sweeps.data();
}

class FusedExecutable final : public internal::Executable {
 public:
  FusedExecutable(const Driver& driver, Program program,
                  absl::Span<const PassShape> shapes)
      : driver_(driver),
        program_(std::move(program)),
        shapes_(shapes.begin(), shapes.end()) {}

  absl::Status Prepare() {
    NDFFT_RETURN_IF_ERROR(CheckChirpSpectra(program_));
    std::vector<KernelSource> sources;
    launches_ = PlanRelay(program_.passes, shapes_, driver_.limits());
    for (size_t i = 0; i < shapes_.size(); ++i) {
      const Pass& pass = program_.passes[i];
      Launch& launch = launches_[i];
      NDFFT_RETURN_IF_ERROR(AttachTables(driver_, pass, launch, tables_));
      chain_bytes_ =
          std::max(chain_bytes_, launch.counter_bytes + launch.ring_bytes);
      sources.push_back(InstanceOf(launch));
    }
    for (const internal::Sum& sum : program_.sums) {
      sources.push_back(InstanceOf(sums_.emplace_back(PlanLaunch(sum)).config));
    }
    if (chain_bytes_ > 0) sources.push_back(ClearingKernel());
    NDFFT_ASSIGN_OR_RETURN(kernels_, driver_.Load(sources));
    if (!std::ranges::all_of(tables_, &DeviceTable::permanent)) {
      kept_by_work_ = std::make_shared<DeviceTables>(tables_);
    }
    return absl::OkStatus();
  }

  absl::Status Run(const Stream& stream,
                   const Addresses& addresses) const override {
    const absl::Cleanup keep_tables = [&] {
      if (kept_by_work_) internal::KeepForThisWork(stream, kept_by_work_);
    };
    return ForEachTurn(program_, [&](internal::Task task, const Strides& turn) {
      return task.is_sum ? RunSum(task.index, stream, addresses, turn)
                         : RunPass(task.index, stream, addresses, turn);
    });
  }

  size_t workspace_bytes() const override {
    return program_.scratch_bytes + chain_bytes_;
  }

  size_t retained_bytes() const override {
    size_t bytes = 0;
    for (const auto& table : tables_) bytes += table->bytes;
    return bytes;
  }

  std::string Explain() const override {
    std::string text =
        absl::StrCat("fused GPU kernels for sm_", driver_.limits().sm, "\n");
    for (const internal::Round& round : program_.rounds) {
      for (const auto [is_sum, i] : round) {
        absl::StrAppend(
            &text, is_sum ? "sum " : "pass ", i + 1, ": ",
            is_sum ? internal::Explain(program_.sums[i]) : ExplainPass(i),
            "\n");
      }
    }
    return text;
  }

 private:
  absl::Status RunPass(size_t i, const Stream& stream,
                       const Addresses& addresses, const Strides& turn) const {
    const Launch& launch = launches_[i];
    Pointers pointers = PointersOf(program_.passes[i], addresses, turn);
    if (launch.counter_bytes > 0) {
      char* chain =
          static_cast<char*>(addresses.scratch) + program_.scratch_bytes;
      NDFFT_RETURN_IF_ERROR(Clear(stream, chain, launch.counter_bytes));
      pointers.counters = reinterpret_cast<int*>(chain);
      pointers.rings = chain + launch.counter_bytes;
    }
    const void* arguments[] = {&pointers, &launch.tiles, launch.loops.data(),
                               LastArgument(launch)};
    return kernels_[i](stream, launch.grid, const_cast<void**>(arguments));
  }

  absl::Status RunSum(size_t i, const Stream& stream,
                      const Addresses& addresses, const Strides& turn) const {
    const SumLaunch& launch = sums_[i];
    const SumPointers pointers =
        gpu::PointersOf(program_.sums[i], addresses, turn);
    const void* arguments[] = {&pointers, &launch.arguments, &launch.overlap,
                               launch.loops.data()};
    return kernels_[launches_.size() + i](stream, launch.grid,
                                          const_cast<void**>(arguments));
  }

  absl::Status Clear(const Stream& stream, void* counters,
                     int64_t bytes) const {
    auto count = static_cast<int>(bytes / int64_t{sizeof(int)});
    void* arguments[] = {static_cast<void*>(&counters), &count};
    return kernels_.back()(stream,
                           {.blocks = DivideUp(count, kClearingThreads),
                            .threads = kClearingThreads,
                            .overlaps_previous = true},
                           arguments);
  }

  std::string ExplainPass(size_t i) const {
    return internal::Explain(program_.passes[i]) + gpu::Explain(shapes_[i]);
  }

  const Driver& driver_;
  Program program_;
  std::vector<PassShape> shapes_;
  std::vector<Launch> launches_;
  std::vector<SumLaunch> sums_;
  std::vector<Driver::Launcher> kernels_;  // Those of the passes come first.
  DeviceTables tables_;
  std::shared_ptr<const DeviceTables> kept_by_work_;  // Unless all stay.
  int64_t chain_bytes_ = 0;
};

}  // namespace

absl::StatusOr<std::unique_ptr<internal::Executable>> CompileFor(
    const Driver& driver, const internal::Transform& transform) {
  NDFFT_ASSIGN_OR_RETURN(const Program program,
                         PlanProgram(transform, GpuChip(driver.limits())));
  std::vector<PassShape> shapes;
  for (const Pass& pass : program.passes) {
    std::optional<PassShape> shape = ChooseShape(pass, driver.limits());
    if (!shape) {
      return absl::InternalError(
          absl::StrCat("no block fits the pass ", internal::Explain(pass)));
    }
    shapes.push_back(*std::move(shape));
  }
  return CompileShapes(driver, program, shapes);
}

absl::StatusOr<std::unique_ptr<internal::Executable>> CompileShapes(
    const Driver& driver, const Program& program,
    absl::Span<const PassShape> shapes) {
  auto executable = std::make_unique<FusedExecutable>(driver, program, shapes);
  NDFFT_RETURN_IF_ERROR(executable->Prepare());
  return executable;
}

}  // namespace ndfft::gpu
