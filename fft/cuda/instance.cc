#include "ndfft/fft/cuda/instance.h"

#include <string>
#include <variant>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/types/span.h"
#include "ndfft/fft/cuda/kernel/config.h"

namespace ndfft::gpu {
namespace {

constexpr SourceFile kFiles[] = {
#include "ndfft/fft/cuda/kernel_sources.inc"
};

// Literal(x) is the C++ expression for x. A structured binding names every
// field of a struct, so one that is added and not listed here does not compile.

std::string Literal(int value) { return absl::StrCat(value); }
std::string Literal(bool value) { return value ? "true" : "false"; }

template <typename Enum>
std::string Cast(const char* type, Enum value) {
  return absl::StrCat("ndfft::gpu::", type, "(", static_cast<int>(value), ")");
}
std::string Literal(Precision value) { return Cast("Precision", value); }
std::string Literal(Parts value) { return Cast("Parts", value); }
std::string Literal(Domain value) { return Cast("Domain", value); }
std::string Literal(Part value) { return Cast("Part", value); }
std::string Literal(Supply value) { return Cast("Supply", value); }
std::string Literal(Space value) { return Cast("Space", value); }
std::string Literal(Concurrency value) { return Cast("Concurrency", value); }
std::string Literal(Route value) { return Cast("Route", value); }

std::string Literal(const Element& element);
std::string Literal(const RunConfig& run);
std::string Literal(const Strand& strand);
std::string Literal(const Gather& gather);
std::string Literal(const Digit& digit);
std::string Literal(const Half& half);
std::string Literal(const EndConfig& end);
std::string Literal(const PortConfig& port);
std::string Literal(const Exchange& exchange);
std::string Literal(const Stage& stage);
std::string Literal(const SweepConfig& sweep);

template <typename T>
std::string Literal(absl::Span<const T> array) {
  std::vector<std::string> elements;
  for (const T& element : array) elements.push_back(Literal(element));
  return absl::StrCat("{", absl::StrJoin(elements, ","), "}");
}

template <typename... Fields>
std::string Braced(const Fields&... fields) {
  return absl::StrCat("{", absl::StrJoin({Literal(fields)...}, ","), "}");
}

std::string Literal(const Element& element) {
  const auto& [precision, parts] = element;
  return Braced(precision, parts);
}

std::string Literal(const RunConfig& run) {
  const auto& [low, slope, part, based, ends, negated] = run;
  return Braced(low, slope, part, based, ends, negated);
}

std::string Literal(const Strand& strand) {
  const auto& [base, slope, negated] = strand;
  return Braced(base, slope, negated);
}

std::string Literal(const Gather& gather) {
  const auto& [pairs, split, strands] = gather;
  return pairs == 0 ? "{}" : Braced(pairs, split, absl::MakeConstSpan(strands));
}

std::string Literal(const PortConfig& port) {
  const auto& [element, space, supply, stride, reach, across, paired, gather,
               split, mirrored, framed, overhangs, edged, real_edges, conjugate,
               chirp, run_count, runs] = port;
  if (run_count == 0) return "{}";  // It holds nothing, whatever else it says.
  return Braced(element, space, supply, stride, reach, across, paired, gather,
                split, mirrored, framed, overhangs, edged, real_edges,
                conjugate, chirp, run_count,
                absl::MakeConstSpan(runs, run_count));
}

std::string Literal(const Exchange& exchange) {
  const auto& [pitch, pad] = exchange;
  return Braced(pitch, pad);
}

std::string Literal(const Stage& stage) {
  const auto& [radix, done, twiddles, across, exchange] = stage;
  return Braced(radix, done, twiddles, across, exchange);
}

std::string Literal(const SweepConfig& sweep) {
  const auto& [domain, points, threads, lines, first_loop, loops, source,
               target, source_weights, filter, target_weights, filtered,
               twiddled, scaled, natural_pitch, real_twiddles, stage_count,
               stages] = sweep;
  return Braced(domain, points, threads, lines, first_loop, loops, source,
                target, source_weights, filter, target_weights, filtered,
                twiddled, scaled, natural_pitch, real_twiddles, stage_count,
                absl::MakeConstSpan(stages, stage_count));
}

std::string Literal(const PassConfig& pass) {
  const auto& [precision, wide, chained, concurrency, threads, resident_blocks,
               outer_loops, all_loops, sweep_count, sweeps] = pass;
  return Braced(precision, wide, chained, concurrency, threads, resident_blocks,
                outer_loops, all_loops, sweep_count,
                absl::MakeConstSpan(sweeps, sweep_count));
}

std::string Literal(const SumConfig& sum) {
  const auto& [precision, wide, paired, terms, weights, target, target_space,
               weighted, gained, conjugate_terms, conjugate_weights,
               accumulates, inverts, runs, loops, points, shares] = sum;
  return Braced(precision, wide, paired, terms, weights, target, target_space,
                weighted, gained, conjugate_terms, conjugate_weights,
                accumulates, inverts, runs, loops, points, shares);
}

std::string Literal(const Digit& digit) {
  const auto& [axis, radix, live, sample, bin, flat, shared, twiddles, leads] =
      digit;
  return Braced(axis, radix, live, sample, bin, flat, shared, twiddles,
                absl::MakeConstSpan(leads));
}

std::string Literal(const Half& half) {
  const auto& [lanes, block_lanes, shared] = half;
  return Braced(lanes, block_lanes, shared);
}

std::string Literal(const EndConfig& end) {
  const auto& [element, space, paired, conjugate, bounded, shifts] = end;
  return Braced(element, space, paired, conjugate, bounded,
                absl::MakeConstSpan(shifts));
}

std::string Literal(const SlabConfig& config) {
  const auto& [precision, domain, backwards, route, wide, scaled, threads,
               resident_blocks, held, outer_loops, source, target, head, body,
               axes, order, item_axis, halved, real_twiddles, column_threads,
               head_stages, stages, digits] = config;
  return Braced(precision, domain, backwards, route, wide, scaled, threads,
                resident_blocks, held, outer_loops, source, target, head, body,
                axes, absl::MakeConstSpan(order), item_axis, halved,
                real_twiddles, column_threads, head_stages, stages,
                absl::MakeConstSpan(digits, stages + 1));
}

KernelSource InstanceOf(const SweepKernel& kernel) {
  return {.files = kFiles,
          .header = "ndfft/fft/cuda/kernel/pass.h",
          .instance = "ndfft::gpu::RunPass<kConstant>",
          .constant =
              absl::StrCat("ndfft::gpu::PassConfig", Literal(kernel.config))};
}

KernelSource InstanceOf(const SlabKernel& kernel) {
  return {.files = kFiles,
          .header = "ndfft/fft/cuda/kernel/slab.h",
          .instance = "ndfft::gpu::RunSlabs<kConstant>",
          .constant =
              absl::StrCat("ndfft::gpu::SlabConfig", Literal(kernel.config))};
}

}  // namespace

KernelSource ClearingKernel() {
  return {.files = kFiles,
          .header = "ndfft/fft/cuda/kernel/chain.h",
          .instance = absl::StrCat("ndfft::gpu::ClearCounters<",
                                   kClearingThreads, ">")};
}

KernelSource InstanceOf(const Launch& launch) {
  return std::visit([](const auto& kernel) { return InstanceOf(kernel); },
                    launch.kernel);
}

KernelSource InstanceOf(const SumConfig& config) {
  return {.files = kFiles,
          .header = "ndfft/fft/cuda/kernel/sum.h",
          .instance = absl::StrCat("ndfft::gpu::RunSum<ndfft::gpu::SumConfig",
                                   Literal(config), ">")};
}

}  // namespace ndfft::gpu
