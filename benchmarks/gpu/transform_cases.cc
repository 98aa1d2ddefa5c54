#include "ndfft/benchmarks/gpu/transform_cases.h"

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstddef>
#include <memory>
#include <utility>

#include "absl/strings/str_cat.h"
#include "ndfft/benchmarks/random_input.h"
#include "ndfft/benchmarks/spot_check.h"
#include "ndfft/runtime/allocator.h"
#include "ndfft/tensor/layout.h"

namespace ndfft::benchmarks {
namespace {

// Finds the most bytes that one thread holds at once.
class PeakAllocator : public Allocator {
 public:
  explicit PeakAllocator(Allocator& source) : source_(source) {}

  absl::StatusOr<void*> Allocate(size_t bytes, StreamId stream) override {
    NDFFT_ASSIGN_OR_RETURN(void* data, source_.Allocate(bytes, stream));
    held_ += bytes;
    peak_ = std::max(peak_, held_);
    return data;
  }

  void Deallocate(void* data, size_t bytes, StreamId stream) override {
    held_ -= bytes;
    source_.Deallocate(data, bytes, stream);
  }

  // Returns the most that `call` adds to what is held.
  template <typename Call>
  absl::StatusOr<size_t> PeakOf(const Call& call) {
    const size_t before = peak_ = held_;
    NDFFT_RETURN_IF_ERROR(call().status());
    return peak_ - before;
  }

 private:
  Allocator& source_;
  size_t held_ = 0;
  size_t peak_ = 0;
};

struct Job {
  Workload workload;
  NdFftPlan plan;
  RandomInput input{workload.input};
  SpotCheck check{workload, input};

  // Puts the input on `stream`, and gives `use` a call that transforms it.
  template <typename Result, typename Use>
  absl::StatusOr<Result> WithCall(const Stream& stream, const Use& use) const {
    NDFFT_ASSIGN_OR_RETURN(const Tensor x, input.On(stream));
    if (!workload.planar) return use([&] { return plan.Execute(x); });
    NDFFT_ASSIGN_OR_RETURN(const PlanarTensor planes, ToPlanes(x));
    return use([&] { return plan.ExecuteComplex(planes); });
  }
};

// Counts the output, the scratch and the tables.
absl::StatusOr<size_t> PeakBytes(const Job& job, const Stream& like) {
  const auto allocator = std::make_shared<PeakAllocator>(like.allocator());
  NDFFT_ASSIGN_OR_RETURN(
      const Stream stream,
      Stream::Create(like.device(), {.allocator = allocator}));
  NDFFT_ASSIGN_OR_RETURN(const size_t peak,
                         job.WithCall<size_t>(stream, [&](const auto& call) {
                           return allocator->PeakOf(call);
                         }));
  NDFFT_RETURN_IF_ERROR(stream.Synchronize());
  return peak + job.plan.retained_bytes();
}

size_t BytesInComputePrecision(const TensorSpec& spec) {
  const size_t part = std::max(SizeOf(RealDType(spec.dtype)), sizeof(float));
  return internal::ElementCount(spec.shape) * part *
         (IsComplex(spec.dtype) ? 2 : 1);
}

absl::StatusOr<Figures> Measure(const Timer& timer, const Job& job) {
  NDFFT_ASSIGN_OR_RETURN(
      Figures figures,
      job.WithCall<Figures>(timer.stream, [&](const auto& call) {
        return timer.CheckAndTime(job.check, call);
      }));
  NDFFT_ASSIGN_OR_RETURN(const size_t peak, PeakBytes(job, timer.stream));
  const size_t operand = std::max(BytesInComputePrecision(job.workload.input),
                                  BytesInComputePrecision(job.workload.output));
  figures.others.insert({{"peak_bytes", peak},
                         {"workspace_bytes", job.plan.workspace_bytes()},
                         {"larger_operand_bytes", operand}});
  figures.plan = job.plan.Explain();
  return figures;
}

using Values = std::vector<std::complex<double>>;

absl::StatusOr<Values> ReadValues(const absl::StatusOr<Tensor>& tensor) {
  NDFFT_RETURN_IF_ERROR(tensor.status());
  NDFFT_ASSIGN_OR_RETURN(const Tensor wide, tensor->Cast(DType::kC128));
  return wide.ToHost<std::complex<double>>();
}

absl::StatusOr<Values> DoubleTransformOnCpu(const RandomInput& input) {
  NDFFT_ASSIGN_OR_RETURN(const Stream cpu, Stream::Create(Device::Cpu()));
  NDFFT_ASSIGN_OR_RETURN(Tensor x, input.On(cpu));
  NDFFT_ASSIGN_OR_RETURN(x, x.Cast(DType::kC128));
  NDFFT_ASSIGN_OR_RETURN(const NdFftPlan plan,
                         NdFftPlan::Create(x, FftKind::kComplexForward));
  return ReadValues(plan.Execute(x));
}

double RelativeError(const Values& actual, const Values& expected) {
  double difference = 0;
  double norm = 0;
  for (size_t i = 0; i < actual.size(); ++i) {
    difference += std::norm(actual[i] - expected[i]);
    norm += std::norm(expected[i]);
  }
  return std::sqrt(difference / norm);
}

absl::StatusOr<Measurement> PreparePrecision(const Timer& timer, DType dtype) {
  const RandomInput input({dtype, {2048, 1024}});
  NDFFT_ASSIGN_OR_RETURN(const Tensor x, input.On(timer.stream));
  NDFFT_ASSIGN_OR_RETURN(const NdFftPlan plan,
                         NdFftPlan::Create(x, FftKind::kComplexForward));
  NDFFT_ASSIGN_OR_RETURN(const Values actual, ReadValues(plan.Execute(x)));
  NDFFT_ASSIGN_OR_RETURN(const Values expected, DoubleTransformOnCpu(input));
  const double error = RelativeError(actual, expected);
  return [=]() -> absl::StatusOr<Figures> {
    NDFFT_ASSIGN_OR_RETURN(const double time,
                           timer.Microseconds([&] { return plan.Execute(x); }));
    return Figures{time, {{"error", error}}};
  };
}

}  // namespace

absl::StatusOr<NdFftPlan> CreatePlan(Device device, const Workload& workload) {
  if (!workload.planar) {
    return NdFftPlan::Create(device, workload.input, workload.kind,
                             workload.options);
  }
  const TensorSpec plane = {RealDType(workload.input.dtype),
                            workload.input.shape};
  return NdFftPlan::CreatePlanar(device, plane, workload.kind,
                                 workload.options);
}

Case TransformCase(const Timer& timer, Workload workload, FftEngine engine) {
  workload.options.engine = engine;
  return {workload.name, engine == FftEngine::kFused ? "fused" : "default",
          [=]() -> absl::StatusOr<Measurement> {
            NDFFT_ASSIGN_OR_RETURN(const NdFftPlan plan,
                                   CreatePlan(timer.stream.device(), workload));
            return std::bind_front(Measure, timer, Job{workload, plan});
          }};
}

std::vector<Case> PrecisionCases(const Timer& timer) {
  std::vector<Case> cases;
  for (const DType dtype : {DType::kC64, DType::kC32}) {
    cases.push_back({"precision_2048x1024", absl::StrCat(dtype),
                     std::bind_front(PreparePrecision, timer, dtype)});
  }
  return cases;
}

}  // namespace ndfft::benchmarks
