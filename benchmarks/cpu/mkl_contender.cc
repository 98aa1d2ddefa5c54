// oneMKL is loaded when it is first asked for, so that nothing needs it to
// build.

#include <dlfcn.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/flags/flag.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "ndfft/benchmarks/cpu/contender.h"
#include "ndfft/benchmarks/workload.h"
#include "ndfft/runtime/status_macros.h"
#include "ndfft/tensor/dtype.h"
#include "ndfft/tensor/tensor.h"

ABSL_FLAG(std::string, mkl, "libmkl_rt.so.2",
          "A library with oneMKL in it, such as PyTorch's libtorch_cpu.so.");

namespace ndfft::benchmarks {
namespace {

// The names and values of DFTI's settings.
enum Dfti : int {
  kForwardScale = 4,
  kBackwardScale = 5,
  kTransforms = 7,
  kConjugateEvenStorage = 10,
  kPlacement = 11,
  kInputStrides = 12,
  kOutputStrides = 13,
  kInputDistance = 14,
  kOutputDistance = 15,
  kThreadLimit = 27,
  kComplex = 32,
  kReal = 33,
  kComplexComplex = 39,
  kInPlace = 43,
  kNotInPlace = 44,
};

// Each returns 0 on success.
struct Api {
  int64_t (*create_line[2])(void**, Dfti, int64_t);  // For f32 and f64.
  int64_t (*create[2])(void**, Dfti, int64_t, const int64_t*);
  int64_t (*set)(void*, Dfti, ...);
  int64_t (*commit)(void*);
  int64_t (*compute[2])(void*, void*, ...);  // Forward and backward.
  int64_t (*free)(void**);
};

absl::StatusOr<Api> LoadApi() {
  void* const library = dlopen(absl::GetFlag(FLAGS_mkl).c_str(), RTLD_LAZY);
  const auto find = [&]<typename Function>(Function*& to, const char* name) {
    to = reinterpret_cast<Function*>(dlsym(library, name));
    return to != nullptr;
  };
  Api api = {};
  if (library != nullptr &&
      find(api.create_line[0], "DftiCreateDescriptor_s_1d") &&
      find(api.create_line[1], "DftiCreateDescriptor_d_1d") &&
      find(api.create[0], "DftiCreateDescriptor_s_md") &&
      find(api.create[1], "DftiCreateDescriptor_d_md") &&
      find(api.set, "DftiSetValue") &&
      find(api.commit, "DftiCommitDescriptor") &&
      find(api.compute[0], "DftiComputeForward") &&
      find(api.compute[1], "DftiComputeBackward") &&
      find(api.free, "DftiFreeDescriptor")) {
    return api;
  }
  return absl::NotFoundError(absl::StrCat("--mkl: ", dlerror()));
}

// Its steps are in bytes.
struct Loop {
  int64_t count;
  int64_t from;
  int64_t to;
};
using Loops = std::vector<Loop>;

// The loops over `dims` of `shape`, merged where they can be.
Loops LoopsOver(const Dims& dims, DimSpan shape, const Tensor& from,
                const Tensor& to) {
  Loops loops;
  for (const int64_t dim : dims) {
    const Loop loop = {
        shape[dim],
        from.strides()[dim] * static_cast<int64_t>(SizeOf(from.dtype())),
        to.strides()[dim] * static_cast<int64_t>(SizeOf(to.dtype()))};
    if (loop.count == 1) continue;
    if (!loops.empty() && loops.back().from == loop.count * loop.from &&
        loops.back().to == loop.count * loop.to) {
      loops.back() = {loops.back().count * loop.count, loop.from, loop.to};
    } else {
      loops.push_back(loop);
    }
  }
  return loops;
}

template <typename Body>
void ForEach(absl::Span<const Loop> loops, std::byte* from, std::byte* to,
             const Body& body) {
  if (loops.empty()) return body(from, to);
  for (int64_t i = 0; i < loops[0].count; ++i) {
    ForEach(loops.subspan(1), from + i * loops[0].from, to + i * loops[0].to,
            body);
  }
}

std::byte* Bytes(const Tensor& tensor) {
  return static_cast<std::byte*>(tensor.data());
}

// The dimensions below `rank` that are in neither list.
Dims Others(int rank, const Dims& some, const Dims& more = {}) {
  Dims dims;
  for (int dim = 0; dim < rank; ++dim) {
    if (std::ranges::count(some, dim) + std::ranges::count(more, dim) == 0) {
      dims.push_back(dim);
    }
  }
  return dims;
}

// A descriptor, and the loops that it is called in for each item.
struct Step {
  std::shared_ptr<void> descriptor;
  Loops loops;
  std::byte* from;
  std::byte* to;
  Loop items;
};

// One way to do a workload.
class Way {
 public:
  // With `by_item`, all steps are done for one index of the first batch
  // dimension before the next.
  Way(const Api& api, const Workload& workload, bool by_item)
      : api_(api), workload_(workload), inverse_(IsInverse(workload.kind)) {
    if (!by_item) return;
    item_dims_ = Others(static_cast<int>(workload.input.shape.size()),
                        workload.options.axes);
    item_dims_.resize(std::min<size_t>(1, item_dims_.size()));
  }

  // Transforms options.axes[first] to options.axes[last], within `shape`.
  void Add(size_t first, size_t last, DimSpan shape, const Tensor& from,
           const Tensor& to) {
    const FftOptions& options = workload_.options;
    const Dims axes(&options.axes[first], &options.axes[last] + 1);
    const bool wide = RealDType(from.dtype()) == DType::kF64;
    const Dfti domain = from.dtype() == to.dtype() ? kComplex : kReal;
    void* handle = nullptr;
    Check(first == last
              ? api_.create_line[wide](&handle, domain, options.lengths[first])
              : api_.create[wide](&handle, domain, std::ssize(axes),
                                  &options.lengths[first]));
    if (!ok_) return;
    const Loops items = LoopsOver(item_dims_, to.shape(), from, to);
    tensors_.push_back(to);
    steps_.push_back(
        {{handle, [free = api_.free](void* own) { free(&own); }},
         LoopsOver(Others(to.rank(), axes, item_dims_), shape, from, to),
         Bytes(from),
         Bytes(to),
         items.empty() ? Loop{1, 0, 0} : items[0]});
    Describe(steps_.back(), axes, from, to);
  }

  // Whether MKL has accepted everything so far.
  bool ok() const { return ok_; }

  void Run() {
    for (int64_t i = 0; i < steps_[0].items.count; ++i) {
      for (const Step& step : steps_) {
        ForEach(
            step.loops, step.from + i * step.items.from,
            step.to + i * step.items.to, [&](std::byte* from, std::byte* to) {
              Check(api_.compute[inverse_](step.descriptor.get(), from, to));
            });
      }
    }
  }

 private:
  void Check(int64_t code) { ok_ &= code == 0; }

  // The descriptor takes over the step's innermost loop.
  void Describe(Step& step, const Dims& axes, const Tensor& from,
                const Tensor& to) {
    const auto set = [&](Dfti name, auto value) {
      Check(api_.set(step.descriptor.get(), name, value));
    };
    for (const auto& [name, tensor] :
         {std::pair(kInputStrides, &from), {kOutputStrides, &to}}) {
      Dims strides = {0};
      for (const int64_t dim : axes) strides.push_back(tensor->strides()[dim]);
      set(name, strides.data());
    }
    if (!step.loops.empty()) {
      set(kTransforms, step.loops.back().count);
      set(kInputDistance, step.loops.back().from / SizeOf(from.dtype()));
      set(kOutputDistance, step.loops.back().to / SizeOf(to.dtype()));
      step.loops.pop_back();
    }
    if (from.dtype() != to.dtype()) set(kConjugateEvenStorage, kComplexComplex);
    if (steps_.size() == 1) {
      set(inverse_ ? kBackwardScale : kForwardScale, Scale(workload_));
    }
    set(kPlacement, step.from == step.to ? kInPlace : kNotInPlace);
    set(kThreadLimit, int64_t{from.stream().cpu_threads()});
    Check(api_.commit(step.descriptor.get()));
  }

  Api api_;
  Workload workload_;
  bool inverse_;
  Dims item_dims_;
  std::vector<Step> steps_;
  std::vector<Tensor> tensors_;  // Those that the steps write.
  bool ok_ = true;
};

// A real result's own axis comes last, and otherwise the last axis first. Lines
// of padding are skipped, and their zeros are kept in a tensor for each step.
absl::Status AddAxes(Way& way, const Workload& workload, Tensor from,
                     const Tensor& output) {
  const Dims& axes = workload.options.axes;
  const bool to_real = HasRealOutput(workload.kind);
  const Dims full = FullShape(workload);
  const Dims spectrum = to_real ? full : workload.output.shape;
  Dims shape = UsedShape(workload);
  const bool pads = shape != full;
  const size_t count = axes.size() - (to_real ? 1 : 0);
  Tensor to = output;
  for (size_t i = count; i-- > 0; from = to) {
    if (!to_real && (!pads || i == 0)) {
      to = output;
    } else if (pads || i + 1 == count) {
      NDFFT_ASSIGN_OR_RETURN(
          to,
          Tensor::Zeros(from.stream(), ComplexDType(from.dtype()), spectrum));
    }
    way.Add(i, i, shape, from, to);
    shape[axes[i]] = spectrum[axes[i]];
  }
  if (to_real) way.Add(count, count, shape, from, output);
  return absl::OkStatus();
}

// The fastest of the calls that fit in a few milliseconds.
double Seconds(Way& way) {
  using Clock = std::chrono::steady_clock;
  const auto end = Clock::now() + std::chrono::milliseconds(5);
  std::chrono::duration<double> best(HUGE_VAL);
  for (int call = 0; call < 3 || Clock::now() < end; ++call) {
    const auto start = Clock::now();
    way.Run();
    best = std::min<decltype(best)>(best, Clock::now() - start);
  }
  return best.count();
}

absl::StatusOr<Way> FastestWay(const Workload& workload, const Tensor& source,
                               const Tensor& output) {
  NDFFT_ASSIGN_OR_RETURN(const Api api, LoadApi());
  const size_t axes = workload.options.axes.size();
  absl::StatusOr<Way> best = absl::UnimplementedError("MKL has no plan");
  double best_seconds = HUGE_VAL;
  for (const bool by_item : {false, true}) {
    for (const bool by_axis : {false, true}) {
      Way way(api, workload, by_item);
      if (!by_axis) {
        way.Add(0, axes - 1, output.shape(), source, output);
      } else if (axes > 1) {
        NDFFT_RETURN_IF_ERROR(AddAxes(way, workload, source, output));
      } else {
        continue;
      }
      const double seconds = way.ok() ? Seconds(way) : HUGE_VAL;
      if (!way.ok() || seconds >= best_seconds) continue;
      best_seconds = seconds;
      best = std::move(way);
    }
  }
  return best;
}

}  // namespace

absl::StatusOr<Contender> MakeMkl(const Workload& workload,
                                  const Tensor& input) {
  if (!IsOrdinary(workload)) {
    return absl::UnimplementedError("MKL has no such transform");
  }
  const Stream& stream = input.stream();
  const Dims full = FullShape(workload);
  const Dims used = UsedShape(workload);
  NDFFT_ASSIGN_OR_RETURN(
      const Tensor output,
      Tensor::Empty(stream, workload.output.dtype, workload.output.shape));
  Tensor source = input;
  Loops rows;  // Those to be copied among the zeros.
  auto row_bytes = static_cast<int64_t>(SizeOf(input.dtype()));
  const bool pads = full != used;
  if (pads) {
    NDFFT_ASSIGN_OR_RETURN(source, Tensor::Zeros(stream, input.dtype(), full));
    rows = LoopsOver(Others(input.rank(), {}), used, input, source);
    if (!rows.empty() && rows.back().from == row_bytes &&
        rows.back().to == row_bytes) {
      row_bytes *= rows.back().count;
      rows.pop_back();
    }
  }
  NDFFT_ASSIGN_OR_RETURN(Way way, FastestWay(workload, source, output));
  return [=]() mutable -> absl::StatusOr<const Tensor*> {
    if (pads) {
      ForEach(rows, Bytes(input), Bytes(source),
              [&](std::byte* from, std::byte* to) {
                std::memcpy(to, from, row_bytes);
              });
    }
    way.Run();
    if (!way.ok()) return absl::InternalError("MKL has failed");
    return &output;
  };
}

}  // namespace ndfft::benchmarks
