#include "ndfft/fft/cuda/fused.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "ndfft/fft/cuda/device_tables.h"
#include "ndfft/fft/cuda/instance.h"
#include "ndfft/fft/cuda/launch.h"
#include "ndfft/fft/cuda/model/gpu_chip.h"
#include "ndfft/fft/cuda/model/shape_search.h"
#include "ndfft/fft/ir/explain.h"
#include "ndfft/fft/planner/planner.h"
#include "ndfft/runtime/queue.h"
#include "ndfft/runtime/status_macros.h"

namespace ndfft::gpu {
namespace {

using internal::Addresses;
using internal::Pass;
using internal::Port;
using internal::Program;
using internal::Slot;

char* Locate(const Addresses& addresses, Slot slot, int64_t byte_offset) {
  const void* const slots[] = {addresses.input, addresses.output,
                               addresses.second, addresses.scratch};
  return static_cast<char*>(const_cast<void*>(slots[static_cast<int>(slot)])) +
         byte_offset;
}

void* LocateImag(const Addresses& addresses, const Port& port) {
  return port.slot == Slot::kInput ? const_cast<void*>(addresses.input_imag)
                                   : addresses.output_imag;
}

Pointers PointersOf(const Pass& pass, const Addresses& addresses) {
  const Port& source = pass.sweeps.front().source;
  const Port& target = pass.sweeps.back().target;
  Pointers pointers = {
      .source = Locate(addresses, source.slot, source.byte_offset),
      .source_imag = LocateImag(addresses, source),
      .target = Locate(addresses, target.slot, target.byte_offset),
      .target_imag = LocateImag(addresses, target),
      .window = addresses.second};
  for (const internal::Sweep& sweep : pass.sweeps) {
    if (!sweep.filter) continue;
    pointers.filter =
        Locate(addresses, Slot::kScratch, sweep.filter->byte_offset);
  }
  return pointers;
}

void AppendShape(std::string* text, const SweepShape& shape) {
  absl::StrAppendFormat(text, "%d lines x %d threads in radices %s",
                        shape.lines, shape.threads,
                        absl::StrJoin(shape.radices, " "));
}

class FusedExecutable final : public internal::Executable {
 public:
  FusedExecutable(const Driver& driver, Program program,
                  absl::Span<const PassShape> shapes)
      : driver_(driver),
        program_(std::move(program)),
        shapes_(shapes.begin(), shapes.end()) {}

  absl::Status Prepare() {
    std::vector<KernelSource> sources;
    for (size_t i = 0; i < shapes_.size(); ++i) {
      const Pass& pass = program_.passes[i];
      Launch& launch = launches_.emplace_back(
          PlanLaunch(pass, shapes_[i], driver_.limits()));
      NDFFT_RETURN_IF_ERROR(AttachTables(driver_, pass, launch, tables_));
      chain_bytes_ =
          std::max(chain_bytes_, launch.counter_bytes + launch.ring_bytes);
      sources.push_back(InstanceOf(launch.config));
    }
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
    for (size_t i = 0; i < launches_.size(); ++i) {
      const Launch& launch = launches_[i];
      Pointers pointers = PointersOf(program_.passes[i], addresses);
      if (launch.config.chained) {
        char* chain = Locate(addresses, Slot::kScratch, program_.scratch_bytes);
        NDFFT_RETURN_IF_ERROR(
            driver_.Zero(stream, chain, launch.counter_bytes));
        pointers.counters = reinterpret_cast<int*>(chain);
        pointers.rings = chain + launch.counter_bytes;
      }
      const void* arguments[] = {&pointers, &launch.tiles, launch.loops.data(),
                                 launch.sweeps.data()};
      NDFFT_RETURN_IF_ERROR(
          kernels_[i](stream, launch.grid, const_cast<void**>(arguments)));
    }
    return absl::OkStatus();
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
    for (size_t i = 0; i < shapes_.size(); ++i) {
      absl::StrAppend(
          &text, "pass ", i + 1, ": ", internal::Explain(program_.passes[i]),
          shapes_[i].tile.chained ? ", chained through L2" : "", "; ",
          absl::StrJoin(shapes_[i].sweeps, ", then ", AppendShape), "\n");
    }
    return text;
  }

 private:
  const Driver& driver_;
  Program program_;
  std::vector<PassShape> shapes_;
  std::vector<Launch> launches_;
  std::vector<Driver::Launcher> kernels_;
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
    std::vector<PassShape> ranked = RankShapes(pass, driver.limits());
    if (ranked.empty()) {
      return absl::InternalError(
          absl::StrCat("no block fits the pass ", Explain(pass)));
    }
    shapes.push_back(std::move(ranked[0]));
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
