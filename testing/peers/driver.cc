// Runs one operator for check.py.
//
//   driver [FLAGS] OPERATOR DTYPE:SHAPE...
//
// Reads the operands' row-major values from standard input, one after another.
// Writes the result's DTYPE:SHAPE on one line, and then its values.

#include <cstddef>
#include <cstdint>
#include <iostream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/flags/flag.h"
#include "absl/flags/parse.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "ndfft/fft/nd_fft_plan.h"
#include "ndfft/ops/convolve.h"
#include "ndfft/ops/dct.h"
#include "ndfft/ops/spectral_filter.h"
#include "ndfft/ops/stft.h"
#include "ndfft/runtime/status_macros.h"

ABSL_FLAG(bool, gpu, false, "Run on the first GPU.");
ABSL_FLAG(int, kind, 0, "The number of an FftKind or a DctKind.");
ABSL_FLAG(int, centering, 0, "The number of an FftCentering.");
ABSL_FLAG(int, type, 2, "As in DctOptions.");
ABSL_FLAG(bool, orthogonalize, false, "As in DctOptions.");
ABSL_FLAG(int, norm, 0, "The number of an FftNorm.");
ABSL_FLAG(int, mode, 0, "The number of a ConvolveMode.");
ABSL_FLAG(std::string, axes, "", "A list such as 0,2.");
ABSL_FLAG(std::string, lengths, "", "Likewise.");
ABSL_FLAG(int64_t, hop, 0, "As in StftOptions.");
ABSL_FLAG(int64_t, fft_length, 0, "As in StftOptions.");
ABSL_FLAG(bool, center, true, "As in StftOptions.");
ABSL_FLAG(int, edges, 0, "The number of an StftEdges.");
ABSL_FLAG(bool, onesided, true, "As in StftOptions.");
ABSL_FLAG(int64_t, length, 0, "The length of Istft's result.");

namespace ndfft {
namespace {

absl::StatusOr<Dims> ParseDims(std::string_view text) {
  Dims dims;
  for (const std::string_view word :
       absl::StrSplit(text, ',', absl::SkipEmpty())) {
    if (!absl::SimpleAtoi(word, &dims.emplace_back())) {
      return absl::InvalidArgumentError(absl::StrCat(text, " is no list"));
    }
  }
  return dims;
}

absl::StatusOr<Tensor> ReadOperand(const Stream& stream,
                                   std::string_view text) {
  const std::pair<std::string_view, std::string_view> words =
      absl::StrSplit(text, ':');
  NDFFT_ASSIGN_OR_RETURN(const Dims shape, ParseDims(words.second));
  DType dtype = {};
  while (IsValid(dtype) && absl::StrCat(dtype) != words.first) {
    dtype = DType{static_cast<int>(dtype) + 1};
  }
  NDFFT_ASSIGN_OR_RETURN(const Stream host, Stream::Create(Device::Cpu()));
  NDFFT_ASSIGN_OR_RETURN(const Tensor tensor,
                         Tensor::Empty(host, dtype, shape));
  const int64_t bytes =
      tensor.element_count() * static_cast<int64_t>(SizeOf(dtype));
  if (!std::cin.read(static_cast<char*>(tensor.data()), bytes)) {
    return absl::InvalidArgumentError(
        absl::StrCat("too few values for ", text));
  }
  return tensor.To(stream);
}

// "fft" takes one operand. "adjoint" takes that and the gradient of its result.
absl::StatusOr<Tensor> Apply(std::string_view name, const Tensor& a,
                             const Tensor& b) {
  NDFFT_ASSIGN_OR_RETURN(const Dims axes, ParseDims(absl::GetFlag(FLAGS_axes)));
  const ConvolveOptions convolve = {axes,
                                    ConvolveMode{absl::GetFlag(FLAGS_mode)}};
  if (name == "convolve") return Convolve(a, b, convolve);
  if (name == "correlate") return Correlate(a, b, convolve);
  const StftOptions stft = {
      absl::GetFlag(FLAGS_hop), absl::GetFlag(FLAGS_fft_length),
      absl::GetFlag(FLAGS_center), absl::GetFlag(FLAGS_onesided),
      StftEdges{absl::GetFlag(FLAGS_edges)}};
  if (name == "stft") return Stft(a, b, stft);
  if (name == "power") return PowerSpectrogram(a, b, stft);
  if (name == "istft") return Istft(a, b, stft, absl::GetFlag(FLAGS_length));
  FftOptions options = {
      .axes = axes,
      .norm = FftNorm{absl::GetFlag(FLAGS_norm)},
      .centering = FftCentering{absl::GetFlag(FLAGS_centering)}};
  NDFFT_ASSIGN_OR_RETURN(options.lengths,
                         ParseDims(absl::GetFlag(FLAGS_lengths)));
  if (name == "filter") return SpectralFilter(a, b, {axes, options.lengths});
  if (name == "dct") {
    constexpr decltype(&Dctn) kCalls[] = {Dctn, Idctn, Dstn, Idstn};
    return kCalls[absl::GetFlag(FLAGS_kind) & 3](
        a, {absl::GetFlag(FLAGS_type), axes, options.lengths, options.norm,
            absl::GetFlag(FLAGS_orthogonalize)});
  }
  NDFFT_ASSIGN_OR_RETURN(
      const NdFftPlan plan,
      NdFftPlan::Create(a, FftKind{absl::GetFlag(FLAGS_kind)}, options));
  if (name == "fft") return plan.Execute(a);
  if (name != "adjoint") {
    return absl::InvalidArgumentError(absl::StrCat(name, " is no operator"));
  }
  NDFFT_ASSIGN_OR_RETURN(const NdFftPlan adjoint, plan.Adjoint());
  return adjoint.Execute(b);
}

absl::Status Run(const std::vector<char*>& words) {
  if (words.size() < 3) {
    return absl::InvalidArgumentError("usage: driver OPERATOR DTYPE:SHAPE...");
  }
  NDFFT_ASSIGN_OR_RETURN(const Device device, absl::GetFlag(FLAGS_gpu)
                                                  ? Device::Cuda()
                                                  : Device::Cpu());
  NDFFT_ASSIGN_OR_RETURN(const Stream stream, Stream::Create(device));
  NDFFT_ASSIGN_OR_RETURN(const Tensor a, ReadOperand(stream, words[2]));
  NDFFT_ASSIGN_OR_RETURN(const Tensor b,
                         words.size() > 3 ? ReadOperand(stream, words[3]) : a);
  NDFFT_ASSIGN_OR_RETURN(const Tensor result, Apply(words[1], a, b));
  std::string values(result.element_count() * SizeOf(result.dtype()), 0);
  NDFFT_RETURN_IF_ERROR(result.ToHost(values.data(), values.size()));
  std::cout << absl::StrCat(result.dtype(), ":",
                            absl::StrJoin(result.shape(), ","), "\n")
            << values;
  return absl::OkStatus();
}

}  // namespace
}  // namespace ndfft

int main(int argc, char** argv) {
  const absl::Status status = ndfft::Run(absl::ParseCommandLine(argc, argv));
  if (!status.ok()) std::cerr << status << "\n";
  return status.ok() ? 0 : 1;
}
