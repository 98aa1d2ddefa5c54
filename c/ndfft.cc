#include "ndfft/c/ndfft.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <exception>
#include <new>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/strings/str_format.h"
#include "ndfft/c/any_plan.h"
#include "ndfft/c/tensors.h"
#include "ndfft/runtime/status_macros.h"

struct ndfft_plan {
  ndfft::Device device;
  ndfft::c::AnyPlan plan;
};

namespace ndfft::c {
namespace {

static_assert(NDFFT_MAX_RANK == kMaxRank);

// Of fixed size, so that running out of memory can be reported.
thread_local char last_error[2048];

ndfft_status Fail(ndfft_status code, std::string_view message) {
  last_error[message.copy(last_error, sizeof(last_error) - 1)] = '\0';
  return code;
}

ndfft_status CodeOf(absl::StatusCode code) {
  switch (code) {
    case absl::StatusCode::kInvalidArgument:
      return NDFFT_INVALID_ARGUMENT;
    case absl::StatusCode::kResourceExhausted:
      return NDFFT_RESOURCE_EXHAUSTED;
    case absl::StatusCode::kFailedPrecondition:
      return NDFFT_FAILED_PRECONDITION;
    case absl::StatusCode::kUnavailable:
      return NDFFT_UNAVAILABLE;
    default:
      return NDFFT_INTERNAL;
  }
}

// The edge of the library: no Status or exception passes it.
template <typename Body>
ndfft_status Guarded(Body body) noexcept {
  try {
    const absl::Status status = body();
    if (status.ok()) return NDFFT_OK;
    return Fail(CodeOf(status.code()), status.message());
  } catch (const std::bad_alloc&) {
    return Fail(NDFFT_RESOURCE_EXHAUSTED, "the host is out of memory");
  } catch (const std::exception& error) {
    return Fail(NDFFT_INTERNAL, error.what());
  }
}

#define NDFFT_REQUIRE(pointer) \
  if (!(pointer)) return absl::InvalidArgumentError(#pointer " is null")

// Copies a struct of any version. Fields that the caller lacks are zero, and so
// must those be that we lack.
template <typename Struct>
absl::StatusOr<Struct> Read(const Struct* options) {
  NDFFT_REQUIRE(options);
  constexpr size_t kLargest = 4096;
  const size_t size = options->size;
  if (size < sizeof(size) || size > kLargest) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "options.size is %d, but must be the struct's sizeof", size));
  }
  const size_t known = std::min(size, sizeof(Struct));
  const char* const bytes = reinterpret_cast<const char*>(options);
  if (std::any_of(bytes + known, bytes + size, [](char c) { return c != 0; })) {
    return absl::InvalidArgumentError(
        "options sets a field that this version of ndfft does not have");
  }
  Struct copy = {};
  std::memcpy(&copy, options, known);
  return copy;
}

absl::StatusOr<absl::Span<const DLTensor>> Operands(const DLTensor* operands,
                                                    int32_t count) {
  NDFFT_REQUIRE(operands);
  // A power spectrogram's gradient has the most.
  if (count >= 1 && count <= 3) return absl::MakeConstSpan(operands, count);
  return absl::InvalidArgumentError(absl::StrFormat(
      "operand_count is %d, but must be the operator's", count));
}

absl::StatusOr<std::vector<TensorSpec>> Specs(const DLTensor* operands,
                                              int32_t count) {
  NDFFT_ASSIGN_OR_RETURN(const auto tensors, Operands(operands, count));
  std::vector<TensorSpec> specs;
  for (const DLTensor& tensor : tensors) {
    NDFFT_ASSIGN_OR_RETURN(specs.emplace_back(), ImportSpec(tensor));
  }
  return specs;
}

using Tensors = absl::InlinedVector<Tensor, 2>;

absl::Status BorrowAll(const Stream& stream, absl::Span<const DLTensor> from,
                       Tensors& to) {
  for (const DLTensor& tensor : from) {
    NDFFT_ASSIGN_OR_RETURN(Tensor borrowed, Borrow(stream, tensor));
    to.push_back(std::move(borrowed));
  }
  return absl::OkStatus();
}

absl::Status Export(const TensorSpec& spec, ndfft_output_spec* output) {
  NDFFT_REQUIRE(output);
  *output = {
      ExportType(spec.dtype), static_cast<int32_t>(spec.shape.size()), {}};
  std::copy(spec.shape.begin(), spec.shape.end(), output->shape);
  return absl::OkStatus();
}

absl::Status Execute(const ndfft_plan& plan, absl::Span<const DLTensor> inputs,
                     const DLTensor* output,
                     const ndfft_execute_options& options) {
  NDFFT_REQUIRE(output);
  if (options.workspace_bytes != 0) NDFFT_REQUIRE(options.workspace);
  NDFFT_ASSIGN_OR_RETURN(const Stream stream,
                         Stream::Borrow(plan.device, options.stream,
                                        {.cpu_threads = options.cpu_threads}));
  Tensors operands;
  Tensors outputs;
  NDFFT_RETURN_IF_ERROR(BorrowAll(stream, inputs, operands));
  NDFFT_RETURN_IF_ERROR(BorrowAll(
      stream, absl::MakeConstSpan(output, plan.plan.output_count()), outputs));
  return plan.plan.Execute(
      operands, outputs,
      {.workspace = {static_cast<std::byte*>(options.workspace),
                     options.workspace_bytes},
       .overwrite_input = options.overwrite_input != 0});
}

}  // namespace

// With C linkage these are the functions of ndfft.h, in any namespace.
extern "C" {

NDFFT_API const char* ndfft_last_error(void) { return last_error; }

NDFFT_API ndfft_status ndfft_infer_output(const ndfft_options* options,
                                          const DLTensor* operands,
                                          int32_t operand_count,
                                          ndfft_output_spec* output) {
  return Guarded([&]() -> absl::Status {
    NDFFT_ASSIGN_OR_RETURN(const ndfft_options read, Read(options));
    NDFFT_ASSIGN_OR_RETURN(const auto specs, Specs(operands, operand_count));
    NDFFT_ASSIGN_OR_RETURN(const TensorSpec spec, AnyPlan::Infer(read, specs));
    return Export(spec, output);
  });
}

NDFFT_API ndfft_status ndfft_plan_create(const ndfft_options* options,
                                         const DLTensor* operands,
                                         int32_t operand_count,
                                         const int64_t* output_strides,
                                         ndfft_plan** plan) {
  return Guarded([&]() -> absl::Status {
    NDFFT_REQUIRE(plan);
    *plan = nullptr;
    NDFFT_ASSIGN_OR_RETURN(const ndfft_options read, Read(options));
    NDFFT_ASSIGN_OR_RETURN(const auto specs, Specs(operands, operand_count));
    NDFFT_ASSIGN_OR_RETURN(const TensorSpec spec, AnyPlan::Infer(read, specs));
    NDFFT_ASSIGN_OR_RETURN(const Device device, ImportDevice(operands->device));
    const DimSpan strides(output_strides,
                          output_strides ? spec.shape.size() : 0);
    NDFFT_ASSIGN_OR_RETURN(AnyPlan made,
                           AnyPlan::Create(device, read, specs, strides));
    *plan = new ndfft_plan{device, std::move(made)};
    return absl::OkStatus();
  });
}

NDFFT_API ndfft_status ndfft_plan_create_gradient(const ndfft_plan* plan,
                                                  int32_t which,
                                                  ndfft_plan** gradient) {
  return Guarded([&]() -> absl::Status {
    NDFFT_REQUIRE(gradient);
    *gradient = nullptr;
    NDFFT_REQUIRE(plan);
    NDFFT_ASSIGN_OR_RETURN(AnyPlan made, plan->plan.Gradient(which));
    *gradient = new ndfft_plan{plan->device, std::move(made)};
    return absl::OkStatus();
  });
}

NDFFT_API void ndfft_plan_destroy(ndfft_plan* plan) { delete plan; }

NDFFT_API ndfft_status ndfft_plan_output(const ndfft_plan* plan,
                                         ndfft_output_spec* output) {
  return Guarded([&]() -> absl::Status {
    NDFFT_REQUIRE(plan);
    return Export(plan->plan.output(), output);
  });
}

NDFFT_API ndfft_status ndfft_plan_workspace_bytes(const ndfft_plan* plan,
                                                  int32_t overwrite_input,
                                                  size_t* bytes) {
  return Guarded([&]() -> absl::Status {
    NDFFT_REQUIRE(plan);
    NDFFT_REQUIRE(bytes);
    const OperatorPlan& made = plan->plan.plan();
    *bytes = overwrite_input ? made.overwriting_workspace_bytes()
                             : made.workspace_bytes();
    return absl::OkStatus();
  });
}

NDFFT_API ndfft_status ndfft_plan_explain(const ndfft_plan* plan,
                                          const char** text) {
  return Guarded([&]() -> absl::Status {
    NDFFT_REQUIRE(plan);
    NDFFT_REQUIRE(text);
    thread_local std::string explanation;
    explanation = plan->plan.plan().Explain();
    *text = explanation.c_str();
    return absl::OkStatus();
  });
}

NDFFT_API ndfft_status ndfft_plan_execute(
    const ndfft_plan* plan, const DLTensor* operands, int32_t operand_count,
    const DLTensor* output, const ndfft_execute_options* options) {
  return Guarded([&]() -> absl::Status {
    NDFFT_REQUIRE(plan);
    ndfft_execute_options read = {};
    if (options != nullptr) {
      NDFFT_ASSIGN_OR_RETURN(read, Read(options));
    }
    NDFFT_ASSIGN_OR_RETURN(const auto inputs,
                           Operands(operands, operand_count));
    return Execute(*plan, inputs, output, read);
  });
}

}  // extern "C"
}  // namespace ndfft::c
