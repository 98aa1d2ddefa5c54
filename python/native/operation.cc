#include "ndfft/python/native/operation.h"

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <string_view>
#include <vector>

#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "ndfft/c/tensors.h"
#include "ndfft/runtime/status_macros.h"

namespace ndfft::python {
namespace {

using C = ndfft_options;

constexpr struct Word {
  std::string_view name;
  int32_t C::* field;
  int32_t value;
} kWords[] = {
    {"fftn", &C::op, NDFFT_OP_FFTN},
    {"ifftn", &C::op, NDFFT_OP_IFFTN},
    {"rfftn", &C::op, NDFFT_OP_RFFTN},
    {"irfftn", &C::op, NDFFT_OP_IRFFTN},
    {"hfftn", &C::op, NDFFT_OP_HFFTN},
    {"ihfftn", &C::op, NDFFT_OP_IHFFTN},
    {"dctn", &C::op, NDFFT_OP_DCTN},
    {"idctn", &C::op, NDFFT_OP_IDCTN},
    {"dstn", &C::op, NDFFT_OP_DSTN},
    {"idstn", &C::op, NDFFT_OP_IDSTN},
    {"convolve", &C::op, NDFFT_OP_CONVOLVE},
    {"correlate", &C::op, NDFFT_OP_CORRELATE},
    {"filter", &C::op, NDFFT_OP_SPECTRAL_FILTER},
    {"stft", &C::op, NDFFT_OP_STFT},
    {"power", &C::op, NDFFT_OP_POWER_SPECTROGRAM},
    {"istft", &C::op, NDFFT_OP_ISTFT},
    {"backward", &C::norm, NDFFT_NORM_BACKWARD},
    {"forward", &C::norm, NDFFT_NORM_FORWARD},
    {"ortho", &C::norm, NDFFT_NORM_ORTHO},
    {"uncentered", &C::centering, NDFFT_CENTERING_NONE},
    {"spectrum", &C::centering, NDFFT_CENTERING_SPECTRUM},
    {"signal", &C::centering, NDFFT_CENTERING_SIGNAL},
    {"both", &C::centering, NDFFT_CENTERING_BOTH},
    {"planar", &C::planar, NDFFT_YES},
    {"type1", &C::dct_type, 1},
    {"type2", &C::dct_type, 2},
    {"type3", &C::dct_type, 3},
    {"type4", &C::dct_type, 4},
    {"orthogonalize", &C::orthogonalize, NDFFT_YES},
    {"full", &C::convolve_mode, NDFFT_CONVOLVE_FULL},
    {"same", &C::convolve_mode, NDFFT_CONVOLVE_SAME},
    {"valid", &C::convolve_mode, NDFFT_CONVOLVE_VALID},
    {"onesided", &C::onesided, NDFFT_YES},
    {"center", &C::center, NDFFT_YES},
    {"reflect", &C::edges, NDFFT_EDGES_REFLECT},
    {"zero", &C::edges, NDFFT_EDGES_ZERO},
};

absl::StatusOr<C> Parse(std::string_view words) {
  C options = {};
  options.orthogonalize = options.onesided = options.center = NDFFT_NO;
  for (const std::string_view name : absl::StrSplit(words, ' ')) {
    const Word* word = std::ranges::find(kWords, name, &Word::name);
    if (word == std::end(kWords)) {
      return absl::InvalidArgumentError(
          absl::StrFormat("\"%s\" is no operator or option", name));
    }
    options.*word->field = word->value;
  }
  return options;
}

// The operator's own call, of which a request may be a gradient. It points into
// the request.
struct Forward {
  C options;
  std::vector<TensorSpec> operands;
  TensorSpec result;
};

absl::Status SetLists(const Operation& operation, C& options) {
  const auto& [words, axes, lengths, modes, target] = operation;
  const bool framed = options.op >= NDFFT_OP_STFT;
  if ((framed ? lengths.size() != 2
              : !lengths.empty() && lengths.size() != axes.size()) ||
      (!modes.empty() && modes.size() != axes.size())) {
    return absl::InvalidArgumentError(
        "the lengths or modes do not fit the axes");
  }
  if (framed) {
    options.fft_length = lengths[0];
    options.hop = lengths[1];
    return absl::OkStatus();
  }
  options.axis_count = static_cast<int32_t>(axes.size());
  options.axes = axes.data();
  if (!lengths.empty()) options.lengths = lengths.data();
  if (!modes.empty()) options.modes = modes.data();
  return absl::OkStatus();
}

absl::StatusOr<Forward> ForwardOf(const Request& request) {
  NDFFT_ASSIGN_OR_RETURN(C options, Parse(request.operation.words));
  NDFFT_RETURN_IF_ERROR(SetLists(request.operation, options));
  const int target = request.operation.target;
  std::vector<TensorSpec> slots(request.inputs.begin(), request.inputs.end());
  if (slots.empty() || target < 0 || target > std::ssize(slots)) {
    return absl::InvalidArgumentError("the target is no slot of the operation");
  }
  if (options.planar == NDFFT_YES && target != 0) {
    const bool real =
        options.op == NDFFT_OP_RFFTN || options.op == NDFFT_OP_IHFFTN;
    slots.resize(1);
    slots.resize(real ? 2 : 3, request.output);
  } else {
    slots.insert(slots.begin() + target, request.output);
  }
  // A gradient's own tensors say nothing of the operator's layouts.
  if (target != 0) {
    for (TensorSpec& slot : slots) slot.strides.clear();
  }
  const TensorSpec& result = slots[0];
  options.precision = c::ExportType(RealDType(result.dtype));
  options.signal_length = result.shape.empty() ? 0 : result.shape.back();
  return Forward{options, {slots.begin() + 1, slots.end()}, result};
}

}  // namespace

absl::Status Check(const Request& request) {
  NDFFT_ASSIGN_OR_RETURN(const Forward forward, ForwardOf(request));
  NDFFT_ASSIGN_OR_RETURN(const TensorSpec result,
                         c::AnyPlan::Infer(forward.options, forward.operands));
  if (result.dtype == forward.result.dtype &&
      result.shape == forward.result.shape) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(absl::StrFormat(
      "the output is %v, but must be %v", forward.result, result));
}

absl::StatusOr<c::AnyPlan> MakePlan(const Request& request) {
  NDFFT_RETURN_IF_ERROR(Check(request));
  NDFFT_ASSIGN_OR_RETURN(const Forward forward, ForwardOf(request));
  NDFFT_ASSIGN_OR_RETURN(
      c::AnyPlan plan,
      c::AnyPlan::Create(request.device, forward.options, forward.operands,
                         forward.result.strides));
  const int target = request.operation.target;
  if (target == 0) return plan;
  return plan.Gradient(target - 1);
}

}  // namespace ndfft::python
