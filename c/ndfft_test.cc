// The C interface against the C++ one, which the operators' own tests check.

#include "ndfft/c/ndfft.h"

#include <complex>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <random>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "ndfft/c/tensors.h"
#include "ndfft/fft/nd_fft_plan.h"
#include "ndfft/ops/convolve.h"
#include "ndfft/ops/dct.h"
#include "ndfft/ops/fft.h"
#include "ndfft/ops/planar_fft.h"
#include "ndfft/ops/spectral_filter.h"
#include "ndfft/ops/stft.h"

namespace ndfft::c {
namespace {

using ::testing::HasSubstr;
using Plan = std::unique_ptr<ndfft_plan, decltype(&ndfft_plan_destroy)>;

class CInterface : public ::testing::Test {
 protected:
  Tensor Random(DType dtype, const Dims& shape) {
    const DType wide = IsComplex(dtype) ? DType::kC64 : DType::kF32;
    std::vector<float> values(IsComplex(dtype) ? 2 : 1);
    for (const int64_t extent : shape) values.resize(values.size() * extent);
    for (float& value : values) value = uniform_(random_);
    return *Tensor::FromHost(stream_, wide, shape, values.data(),
                             values.size() * sizeof(float))
                ->Cast(dtype);
  }

  static DLTensor View(const Tensor& tensor) {
    return {tensor.data(),
            {tensor.device().is_cuda() ? kDLCUDA : kDLCPU,
             tensor.device().ordinal()},
            tensor.rank(),
            ExportType(tensor.dtype()),
            const_cast<int64_t*>(tensor.shape().data()),
            const_cast<int64_t*>(tensor.strides().data()),
            0};
  }

  static std::vector<DLTensor> Views(const std::vector<Tensor>& tensors) {
    std::vector<DLTensor> views;
    views.reserve(tensors.size());
    for (const Tensor& tensor : tensors) views.push_back(View(tensor));
    return views;
  }

  static ndfft_options Options(int op) {
    ndfft_options options = {};
    options.size = sizeof(options);
    options.op = op;
    return options;
  }

  static Plan Create(const ndfft_options& options,
                     const std::vector<Tensor>& operands) {
    ndfft_plan* plan = nullptr;
    const int count = static_cast<int>(operands.size());
    EXPECT_EQ(ndfft_plan_create(&options, Views(operands).data(), count,
                                nullptr, &plan),
              NDFFT_OK)
        << ndfft_last_error();
    return {plan, &ndfft_plan_destroy};
  }

  static Plan GradientOf(const Plan& plan, int which) {
    ndfft_plan* gradient = nullptr;
    EXPECT_EQ(ndfft_plan_create_gradient(plan.get(), which, &gradient),
              NDFFT_OK)
        << ndfft_last_error();
    return {gradient, &ndfft_plan_destroy};
  }

  // Runs the plan on our stream and in our workspace.
  void ExpectResult(const Plan& plan, const std::vector<Tensor>& operands,
                    const std::vector<Tensor>& expected) {
    ndfft_output_spec spec;
    ASSERT_EQ(ndfft_plan_output(plan.get(), &spec), NDFFT_OK);
    const DimSpan shape(spec.shape, spec.ndim);
    ASSERT_EQ(shape, expected[0].shape());
    ASSERT_EQ(*ImportType(spec.dtype), expected[0].dtype());
    std::vector<Tensor> outputs;
    while (outputs.size() < expected.size()) {
      outputs.push_back(*Tensor::Zeros(stream_, expected[0].dtype(), shape));
    }
    size_t bytes = 0;
    ASSERT_EQ(ndfft_plan_workspace_bytes(plan.get(), 0, &bytes), NDFFT_OK);
    const Tensor workspace =
        *Tensor::Empty(stream_, DType::kU8, {static_cast<int64_t>(bytes)});
    const ndfft_execute_options options = {sizeof(options),
                                           stream_.native_handle(),
                                           workspace.data(),
                                           bytes,
                                           0,
                                           0};
    ASSERT_EQ(ndfft_plan_execute(plan.get(), Views(operands).data(),
                                 static_cast<int>(operands.size()),
                                 Views(outputs).data(), &options),
              NDFFT_OK)
        << ndfft_last_error();
    for (size_t i = 0; i < outputs.size(); ++i) {
      EXPECT_EQ(Values(outputs[i]), Values(expected[i]));
    }
  }

  void ExpectOperator(const ndfft_options& options,
                      const std::vector<Tensor>& operands,
                      const absl::StatusOr<Tensor>& expected) {
    SCOPED_TRACE(options.op);
    ASSERT_TRUE(expected.ok()) << expected.status();
    ndfft_output_spec spec;
    ASSERT_EQ(ndfft_infer_output(&options, Views(operands).data(),
                                 static_cast<int>(operands.size()), &spec),
              NDFFT_OK);
    EXPECT_EQ(DimSpan(spec.shape, spec.ndim), expected->shape());
    ExpectResult(Create(options, operands), operands, {*expected});
  }

  static void ExpectRefusal(ndfft_status status, const char* words) {
    EXPECT_EQ(status, NDFFT_INVALID_ARGUMENT);
    EXPECT_THAT(ndfft_last_error(), HasSubstr(words));
  }

 private:
  static std::vector<std::complex<double>> Values(const Tensor& tensor) {
    return *tensor.Cast(DType::kC128)->ToHost<std::complex<double>>();
  }

  Stream stream_ = *Stream::Create(Device::Best());
  std::mt19937 random_{1};
  std::uniform_real_distribution<float> uniform_{0.5, 1};
};

TEST_F(CInterface, RunsTheFftFamily) {
  const Tensor x = *Random(DType::kF32, {6, 5}).Permute({1, 0});
  int op = NDFFT_OP_FFTN;
  for (const auto function : {Fftn, Ifftn, Rfftn, Irfftn, Hfftn, Ihfftn}) {
    ExpectOperator(Options(op++), {x}, function(x, {}));
  }
  const int64_t axes[] = {0}, lengths[] = {8}, modes[] = {3};
  ndfft_options options = Options(NDFFT_OP_FFTN);
  options.precision = {kDLBfloat, 16, 1};
  options.axes = axes;
  options.lengths = lengths;
  options.modes = modes;
  options.axis_count = 1;
  options.norm = NDFFT_NORM_ORTHO;
  options.centering = NDFFT_CENTERING_SIGNAL;
  ExpectOperator(options, {x},
                 Fftn(x, {.axes = {0},
                          .lengths = {8},
                          .modes = {3},
                          .norm = FftNorm::kOrtho,
                          .centering = FftCentering::kSignal,
                          .precision = DType::kBF16}));
}

TEST_F(CInterface, RunsTheOtherOperators) {
  const Tensor x = Random(DType::kF32, {3, 20});
  int op = NDFFT_OP_DCTN;
  for (const auto function : {Dctn, Idctn, Dstn, Idstn}) {
    ndfft_options options = Options(op++);
    options.dct_type = 3;
    options.orthogonalize = NDFFT_YES;
    ExpectOperator(options, {x},
                   function(x, {.type = 3, .orthogonalize = true}));
  }

  const Tensor h = Random(DType::kC64, {1, 11});
  ExpectOperator(Options(NDFFT_OP_SPECTRAL_FILTER), {x, h},
                 SpectralFilter(x, h));
  ExpectOperator(Options(NDFFT_OP_CONVOLVE), {x, h}, Convolve(x, h));
  ndfft_options options = Options(NDFFT_OP_CORRELATE);
  options.convolve_mode = NDFFT_CONVOLVE_VALID;
  ExpectOperator(options, {x, h},
                 Correlate(x, h, {.mode = ConvolveMode::kValid}));

  const Tensor window = Random(DType::kF32, {6});
  const StftOptions stft = {
      .hop = 3, .fft_length = 8, .edges = StftEdges::kZero};
  options = Options(NDFFT_OP_STFT);
  options.hop = 3;
  options.fft_length = 8;
  options.edges = NDFFT_EDGES_ZERO;
  const Tensor frames = *Stft(x, window, stft);
  ExpectOperator(options, {x, window}, frames);
  options.op = NDFFT_OP_POWER_SPECTROGRAM;
  ExpectOperator(options, {x, window}, PowerSpectrogram(x, window, stft));
  options.op = NDFFT_OP_ISTFT;
  options.signal_length = 17;
  ExpectOperator(options, {frames, window}, Istft(frames, window, stft, 17));
}

TEST_F(CInterface, GivesGradients) {
  const Tensor a = Random(DType::kF32, {3, 9}), b = Random(DType::kF32, {1, 4});
  const Tensor g = Random(DType::kF32, {3, 12});
  const ConvolvePlan expected = *ConvolvePlan::Create(
      a.device(), a.spec(), b.spec(), ConvolveKind::kConvolve);
  const Plan plan = Create(Options(NDFFT_OP_CONVOLVE), {a, b});
  ExpectResult(GradientOf(plan, 0), {g, b}, {*expected.Gradient(0, g, a, b)});
  ExpectResult(GradientOf(plan, 1), {g, a}, {*expected.Gradient(1, g, a, b)});
}

TEST_F(CInterface, RunsPlanarTransformsAndTheirGradients) {
  const Tensor x = Random(DType::kF32, {4, 6});
  ndfft_options options = Options(NDFFT_OP_RFFTN);
  options.planar = NDFFT_YES;
  const Plan plan = Create(options, {x});
  const PlanarTensor y = *planar::Rfftn(x);
  ExpectResult(plan, {x}, {y.real, y.imag});
  const NdFftPlan adjoint =
      *NdFftPlan::CreatePlanar(x.device(), x.spec(), FftKind::kRealForward)
           ->Adjoint();
  ExpectResult(GradientOf(plan, 0), {y.real, y.imag},
               {*adjoint.InverseReal(y)});
  const char* text = nullptr;
  ASSERT_EQ(ndfft_plan_explain(plan.get(), &text), NDFFT_OK);
  EXPECT_THAT(text, HasSubstr("bytes moved"));
}

TEST_F(CInterface, TakesOptionsOfOtherVersions) {
  const Tensor x = Random(DType::kF32, {8});
  ndfft_options older = Options(NDFFT_OP_FFTN);
  older.size = offsetof(ndfft_options, norm);
  older.norm = NDFFT_NORM_ORTHO;  // Not part of that struct.
  ExpectOperator(older, {x}, Fftn(x));

  struct {
    ndfft_options known;
    int64_t later;
  } newer = {Options(NDFFT_OP_FFTN), 0};
  newer.known.size = sizeof(newer);
  ExpectOperator(newer.known, {x}, Fftn(x));
  newer.later = 1;
  const DLTensor view = View(x);
  ndfft_output_spec spec;
  ExpectRefusal(ndfft_infer_output(&newer.known, &view, 1, &spec), "version");
}

TEST_F(CInterface, RefusesBadArguments) {
  const Tensor x = Random(DType::kC64, {8});
  DLTensor view = View(x);
  ndfft_output_spec spec;
  const auto infer = [&](ndfft_options options, int count = 1) {
    return ndfft_infer_output(&options, &view, count, &spec);
  };
  ExpectRefusal(infer({}), "options.size is 0");
  ExpectRefusal(infer(Options(0)), "options.op is 0");
  ExpectRefusal(infer(Options(NDFFT_OP_FFTN), -1), "operand_count is -1");
  ExpectRefusal(infer(Options(NDFFT_OP_CONVOLVE)), "the operator has 2");
  ExpectRefusal(infer(Options(NDFFT_OP_RFFTN)), "real");
  ExpectRefusal(ndfft_infer_output(nullptr, &view, 1, &spec),
                "options is null");
  ExpectRefusal(ndfft_plan_execute(nullptr, &view, 1, &view, nullptr),
                "plan is null");

  const Plan plan = Create(Options(NDFFT_OP_FFTN), {x});
  ndfft_plan* gradient = plan.get();
  EXPECT_EQ(ndfft_plan_create_gradient(plan.get(), 1, &gradient),
            NDFFT_INVALID_ARGUMENT);
  EXPECT_EQ(gradient, nullptr);
  view.device.device_type = kDLMetal;
  ExpectRefusal(ndfft_plan_execute(plan.get(), &view, 1, &view, nullptr),
                "device");
  view.dtype = {kDLInt, 32, 1};
  ExpectRefusal(infer(Options(NDFFT_OP_FFTN)), "32 bits");
}

}  // namespace
}  // namespace ndfft::c
