#include "ndfft/tensor/tensor.h"

#include <algorithm>
#include <complex>
#include <cstdint>
#include <cstring>
#include <limits>
#include <memory>
#include <numeric>
#include <random>
#include <thread>
#include <vector>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "ndfft/runtime/test_support.h"
#include "ndfft/tensor/copy.h"
#include "ndfft/tensor/layout.h"
#include "ndfft/tensor/test_layouts.h"
#include "ndfft/testing/status_matchers.h"

namespace ndfft::testing {
namespace {

using Floats = std::vector<float>;

class TensorTest : public DeviceTest {
 protected:
  // Holds 0, 1, 2, ...
  Tensor Ramp(DimSpan shape) const {
    Floats values(internal::ElementCount(shape));
    std::iota(values.begin(), values.end(), 0);
    return *Tensor::FromHost(stream(), shape, values);
  }
};
NDFFT_TEST_ON_EACH_DEVICE(TensorTest);

Floats Values(const absl::StatusOr<Tensor>& tensor) {
  const absl::StatusOr<Floats> values =
      tensor.ok() ? tensor->ToHost<float>() : tensor.status();
  EXPECT_THAT(values.status(), IsOk());
  return values.value_or(Floats{-1});
}

Tensor Place(const Tensor& allocation, const PlacedView& view) {
  return *allocation.AsStrided(view.spec.shape, view.spec.strides, view.offset);
}

TEST_P(TensorTest, DescribesItself) {
  const Tensor x = *Tensor::Zeros(stream(), DType::kC64, {2, 1, 3});
  EXPECT_EQ(absl::StrCat(x),
            absl::StrCat("c64[2, 1, 3] strides [3, 3, 1] on ", device()));
  EXPECT_EQ(Values(x.AsReal()), Floats(12, 0));
}

TEST_P(TensorTest, RefusesBadSpecs) {
  const auto empty = [&](DimSpan shape) {
    return Tensor::Empty(stream(), DType::kC64, shape);
  };
  constexpr int64_t kBig = int64_t{1} << 31;
  EXPECT_THAT(empty({}), IsInvalid("rank 0"));
  EXPECT_THAT(empty(Dims(33, 1)), IsInvalid("rank 33"));
  EXPECT_THAT(empty({2, -1}), IsInvalid("[2, -1]"));
  EXPECT_THAT(empty({kBig, kBig, 4}), IsInvalid("overflows"));
  EXPECT_THAT(empty({0, kBig, kBig, kBig}), IsInvalid("overflows"));
  EXPECT_THAT(empty({kBig, 1 << 20}),
              StatusIs(absl::StatusCode::kResourceExhausted, ""));
  EXPECT_THAT(Tensor::Empty(stream(), static_cast<DType>(99), {1}),
              IsInvalid("dtype 99"));
}

TEST_P(TensorTest, ChecksHostData) {
  EXPECT_THAT(Tensor::FromHost(stream(), {3}, Floats(2)), IsInvalid("8 bytes"));
  EXPECT_THAT(Tensor::FromHost(stream(), DType::kF32, {1}, nullptr, 4),
              IsInvalid("null"));
  EXPECT_THAT(Ramp({2}).ToHost<double>(), IsInvalid("f64"));
  EXPECT_THAT(Ramp({1}).BroadcastTo({int64_t{1} << 50})->ToHost<float>(),
              StatusIs(absl::StatusCode::kResourceExhausted, "host"));
  char unaligned[9];
  NDFFT_ASSERT_OK(Ramp({2}).Flip({0})->ToHost(unaligned + 1, 8));
  Floats values(2);
  std::memcpy(values.data(), unaligned + 1, 8);
  EXPECT_EQ(values, (Floats{1, 0}));
}

TEST_P(TensorTest, MakesABatchOfRows) {
  const auto batch = [&](const std::vector<Floats>& rows) {
    return Tensor::FromHost(stream(), rows);
  };
  EXPECT_EQ(Values(batch({{1, 2, 3}, {4, 5, 6}})), (Floats{1, 2, 3, 4, 5, 6}));
  EXPECT_EQ(batch({{1, 2, 3}, {4, 5, 6}})->spec().shape, (Dims{2, 3}));
  EXPECT_EQ(batch({})->spec().shape, (Dims{0, 0}));
  EXPECT_EQ(batch({{}, {}})->spec().shape, (Dims{2, 0}));
  EXPECT_THAT(batch({{1, 2}, {3}}), IsInvalid("rows[1] has 1 values"));
}

TEST_P(TensorTest, ViewsShowTheRightElements) {
  const Tensor x = Ramp({2, 3});
  EXPECT_EQ(Values(x.Slice(-1, 0, 3, 2)), (Floats{0, 2, 3, 5}));
  EXPECT_EQ(Values(x.Slice(0, 2, 2)), Floats{});
  EXPECT_EQ(Values(x.Permute({1, 0})), (Floats{0, 3, 1, 4, 2, 5}));
  EXPECT_EQ(Values(x.Flip({1})), (Floats{2, 1, 0, 5, 4, 3}));
  EXPECT_EQ(Values(Ramp({2, 1}).BroadcastTo({1, 2, 2})), (Floats{0, 0, 1, 1}));
  EXPECT_EQ(Values(Ramp({6}).Unfold(0, 3, 2)), (Floats{0, 1, 2, 2, 3, 4}));
  EXPECT_EQ(Values(x.Slice(0, 1, 2)->AsStrided({2}, {-2}, 2)), (Floats{2, 0}));
  EXPECT_EQ(x.Reshape({3, -1})->spec(),
            (TensorSpec{DType::kF32, {3, 2}, {2, 1}}));

  const Tensor z = *x.Reshape({3, 2})->AsComplex();
  EXPECT_EQ(z.ToHost<std::complex<float>>()->at(1), std::complex<float>(2, 3));
  EXPECT_EQ(Values(z.Real()), (Floats{0, 2, 4}));
  EXPECT_EQ(Values(z.Flip({0})->Imag()), (Floats{5, 3, 1}));
  EXPECT_EQ(Values(z.Flip({0})->AsReal()), (Floats{4, 5, 2, 3, 0, 1}));
}

TEST_P(TensorTest, RefusesBadViews) {
  const Tensor x = Ramp({2, 4});
  EXPECT_THAT(x.AsStrided({2, 4}, {4, 1}, 1), IsInvalid("bytes 4 to 36"));
  EXPECT_THAT(x.AsStrided({4}, {-1}, 2), IsInvalid("bytes -4 to 12"));
  EXPECT_THAT(x.AsStrided({4}, {1, 1}), IsInvalid("one stride per"));
  EXPECT_THAT(x.Slice(2, 0, 1), IsInvalid("axis is 2"));
  EXPECT_THAT(x.Slice(1, 0, 5), IsInvalid("stop <= 4"));
  EXPECT_THAT(x.Permute({0}), IsInvalid("all 2 axes"));
  EXPECT_THAT(x.Flip({1, -1}), IsInvalid("repeated"));
  EXPECT_THAT(x.Flip({1, 3}), IsInvalid("axes[1] is 3"));
  EXPECT_THAT(x.BroadcastTo({4, 4}), IsInvalid("[4, 4]"));
  EXPECT_THAT(x.Reshape({3, -1}), IsInvalid("8 elements"));
  EXPECT_THAT(x.Permute({1, 0})->Reshape({8}), IsInvalid("Contiguous"));
  EXPECT_THAT(x.Unfold(1, 5, 1), IsInvalid("1 to 4"));
  EXPECT_THAT(x.Imag(), IsInvalid("complex"));
  EXPECT_THAT(x.AsComplex(), IsInvalid("last extent"));
  EXPECT_EQ(x.AsStrided({2, 2}, {2, 1}, 1)->AsComplex().ok(),
            !device().is_cuda());
}

TEST_P(TensorTest, ReshapeKeepsTheOrderOfAnyLayout) {
  const Dims shapes[] = {{24},      {2, 12},   {4, 6},      {6, 4},
                         {3, 1, 8}, {2, 3, 4}, {2, 2, 3, 2}};
  int views = 0;
  for (int seed = 0; seed < 300; ++seed) {
    std::mt19937 random(seed);
    const Dims& shape = shapes[random() % std::size(shapes)];
    const PlacedView view = RandomView(DType::kF32, shape, true, random);
    const Tensor x = Place(Ramp({view.allocated}), view);
    NDFFT_ASSERT_OK(x.Reshape(shape));
    const absl::StatusOr<Tensor> y =
        x.Reshape(shapes[random() % std::size(shapes)]);
    if (!y.ok()) continue;
    EXPECT_EQ(Values(y), Values(x)) << absl::StrCat(x, " as ", *y);
    ++views;
  }
  EXPECT_GT(views, 100);
}

// Chains views with extreme arguments. Each is refused or stays inside.
TEST_P(TensorTest, NoChainOfViewsLeavesTheAllocation) {
  constexpr int64_t kMax = std::numeric_limits<int64_t>::max();
  constexpr int64_t kExtremes[] = {kMax,      -kMax - 1,    1LL << 32,
                                   1LL << 57, -(1LL << 57), -2};
  std::mt19937 random(1);
  const auto number = [&]() -> int64_t {
    return random() % 5 == 0 ? kExtremes[random() % 6]
                             : static_cast<int>(random() % 5) - 1;
  };
  const auto list = [&](size_t size) {
    Dims dims(size);
    std::ranges::generate(dims, number);
    return dims;
  };
  const Tensor root = Ramp({4, 3, 2});
  Tensor x = root;
  for (int i = 0; i < 5000; ++i) {
    const size_t rank = 1 + random() % 3;
    const absl::StatusOr<Tensor> views[] = {
        x.AsStrided(list(rank), list(rank), number()),
        x.Slice(number(), number(), number(), number()),
        x.Permute(list(rank)),
        x.Flip(list(1)),
        x.BroadcastTo(list(rank)),
        x.Reshape(list(rank)),
        x.Unfold(number(), number(), number()),
        x.Imag(),
        x.AsReal(),
        x.AsComplex(),
        root};
    for (const absl::StatusOr<Tensor>& view : views) {
      ASSERT_TRUE(view.ok() || absl::IsInvalidArgument(view.status()));
      if (!view.ok()) continue;
      const auto start =
          static_cast<char*>(view->data()) - static_cast<char*>(root.data());
      const internal::ByteRange reach = internal::Reach(view->spec());
      ASSERT_TRUE(start + reach.begin >= 0 && start + reach.end <= 96)
          << absl::StrCat(*view);
      if (random() % 3 == 0) x = *view;
    }
  }
}

TEST_P(TensorTest, CopiesRotatesAndZeroesRandomLayoutsAndNothingElse) {
  for (int seed = 0; seed < 150; ++seed) {
    std::mt19937 random(seed);
    const Dims shape = RandomCopyShape(random);
    const PlacedView from = RandomView(DType::kF32, shape, true, random);
    const PlacedView to = RandomView(DType::kF32, shape, false, random);
    SCOPED_TRACE(absl::StrCat(from.spec, " to ", to.spec));
    Floats expected(to.allocated, -1);
    const Tensor target = *Tensor::FromHost(stream(), {to.allocated}, expected);
    const Tensor view = Place(target, to);
    const std::vector<int64_t> reads = from.Positions();
    const std::vector<int64_t> writes = to.Positions();

    NDFFT_ASSERT_OK(view.CopyFrom(Place(Ramp({from.allocated}), from)));
    for (size_t i = 0; i < reads.size(); ++i) {
      expected[writes[i]] = static_cast<float>(reads[i]);
    }
    ASSERT_TRUE(Values(target) == expected);

    const Dims rotations = RandomRotations(shape, random);
    const Tensor source = Place(Ramp({from.allocated}), from);
    NDFFT_ASSERT_OK(internal::CopyStrided(stream(), source.spec(),
                                          source.data(), view.spec(),
                                          view.data(), rotations));
    const std::vector<int64_t> rotated = from.Positions(rotations);
    for (size_t i = 0; i < reads.size(); ++i) {
      expected[writes[i]] = static_cast<float>(rotated[i]);
    }
    ASSERT_TRUE(Values(target) == expected);

    NDFFT_ASSERT_OK(internal::ZeroStrided(stream(), view.spec(), view.data()));
    for (const int64_t position : writes) expected[position] = 0;
    ASSERT_TRUE(Values(target) == expected);
  }
}

TEST_P(TensorTest, CastsBetweenAllTypes) {
  // Transposed, and exact in every type.
  const Tensor pairs =
      *Ramp({6, 20, 2}).Permute({1, 0, 2})->BroadcastTo({5, 20, 6, 2});
  const Tensor z = *pairs.AsComplex()->Permute({1, 0, 2});
  for (int from = 0; from < 8; ++from) {
    const bool complex = IsComplex(static_cast<DType>(from));
    const Tensor start = complex ? z : *z.Real();
    const Tensor x = *start.Cast(static_cast<DType>(from))->Permute({2, 1, 0});
    for (int to = 0; to < 8; ++to) {
      const absl::StatusOr<Tensor> y = x.Cast(static_cast<DType>(to));
      if (complex && !IsComplex(static_cast<DType>(to))) {
        EXPECT_THAT(y, IsInvalid("imaginary"));
        continue;
      }
      const Tensor back = *y->Permute({2, 1, 0})->Cast(DType::kC64);
      EXPECT_EQ(Values(back.Real()), Values(z.Real())) << from << " to " << to;
      EXPECT_EQ(Values(back.Imag()), complex ? Values(z.Imag()) : Floats(600));
    }
  }
}

// Every value of T, transposed on its way so that the copy is strided.
template <typename T>
void ExpectCastsByValue(const Stream& stream) {
  std::vector<T> values(1 << 8 * sizeof(T));
  std::iota(values.begin(), values.end(), std::numeric_limits<T>::min());
  const Tensor x =
      *Tensor::FromHost(stream, {16, std::ssize(values) / 16}, values);
  const Tensor exact = *Tensor::FromHost(stream, x.shape(),
                                         Floats(values.begin(), values.end()));
  const Tensor turned = *x.Permute({1, 0})->Contiguous()->Permute({1, 0});
  EXPECT_TRUE(*turned.template ToHost<T>() == values);
  for (const DType to : {DType::kF16, DType::kBF16, DType::kF64, DType::kC64}) {
    EXPECT_TRUE(Values(turned.Cast(to)->Cast(DType::kC64)->AsReal()) ==
                Values(exact.Cast(to)->Cast(DType::kC64)->AsReal()))
        << absl::StrCat(x.dtype(), " to ", to);
  }
}

TEST_P(TensorTest, CastsIntegersByValue) {
  ExpectCastsByValue<int8_t>(stream());
  ExpectCastsByValue<uint8_t>(stream());
  ExpectCastsByValue<int16_t>(stream());
  ExpectCastsByValue<uint16_t>(stream());
}

TEST_P(TensorTest, ViewsAndCastsComplexIntegers) {
  const std::vector<std::complex<int16_t>> samples = {{1, -2}, {-32768, 4}};
  const Tensor z = *Tensor::FromHost(stream(), {2}, samples);
  EXPECT_EQ(absl::StrCat(z.dtype()), "ci16");
  EXPECT_EQ(*z.Imag()->ToHost<int16_t>(), (std::vector<int16_t>{-2, 4}));
  EXPECT_EQ(Values(z.Flip({0})->Cast(DType::kC64)->AsReal()),
            (Floats{-32768, 4, 1, -2}));
  const Tensor bytes =
      *Tensor::FromHost(stream(), {2, 2}, std::vector<int8_t>{1, -2, 3, -128});
  EXPECT_EQ(Values(bytes.AsComplex()->Cast(DType::kC64)->AsReal()),
            (Floats{1, -2, 3, -128}));
  EXPECT_THAT(Tensor::Zeros(stream(), DType::kU8, {3, 2})->AsComplex(),
              IsInvalid("no complex type"));
  EXPECT_THAT(z.Cast(DType::kF32), IsInvalid("imaginary"));
  EXPECT_THAT(z.Cast(DType::kCI8), IsInvalid("ci16 to ci8"));
  EXPECT_THAT(bytes.CopyFrom(Ramp({2, 2})), IsInvalid("f32 to i8"));
}

TEST_P(TensorTest, ViewsOfAReadOnlyTensorAreReadOnlyAndCopiesAreNot) {
  const Tensor x = Ramp({2, 2}).AsReadOnly();
  EXPECT_THAT(x.Flip({0})->CopyFrom(Ramp({2, 2})), IsInvalid("read-only"));
  EXPECT_TRUE(x.Slice(0, 0, 0)->is_read_only());
  EXPECT_TRUE(x.To(NewStream())->is_read_only());
  EXPECT_FALSE(x.Cast(x.dtype())->is_read_only());
  EXPECT_EQ(Values(x), (Floats{0, 1, 2, 3}));
}

TEST_P(TensorTest, CastRoundsOnceToNearestEven) {
  // Through a float, the second would become a tie and round down.
  const auto round = [&](DType dtype, double ulp) {
    const std::vector<double> values = {1 + ulp / 2, 1 + ulp / 2 + 0x1p-40,
                                        -1 - 3 * ulp / 2,
                                        -1 - 3 * ulp / 2 + 0x1p-40};
    return Values(Tensor::FromHost(stream(), {4}, values)
                      ->Cast(dtype)
                      ->Cast(DType::kF32));
  };
  EXPECT_EQ(round(DType::kF16, 0x1p-10),
            (Floats{1, 1 + 0x1p-10, -1 - 0x1p-9, -1 - 0x1p-10}));
  EXPECT_EQ(round(DType::kBF16, 0x1p-7),
            (Floats{1, 1 + 0x1p-7, -1 - 0x1p-6, -1 - 0x1p-7}));
}

TEST_P(TensorTest, CopyFromAllowsOverlapButNoSharedTargets) {
  const Tensor x = Ramp({5});
  NDFFT_ASSERT_OK(x.Slice(0, 1, 5)->CopyFrom(*x.Slice(0, 0, 4)));
  NDFFT_ASSERT_OK(x.CopyFrom(*x.Flip({0})));
  NDFFT_ASSERT_OK(x.CopyFrom(x));
  EXPECT_EQ(Values(x), (Floats{3, 2, 1, 0, 0}));
  EXPECT_THAT(x.Unfold(0, 2, 1)->CopyFrom(Ramp({4, 2})), IsInvalid("span"));
  EXPECT_THAT(x.CopyFrom(Ramp({4})), IsInvalid("shape [4]"));
  EXPECT_THAT(x.CopyFrom(*x.To(NewStream())), IsInvalid("To()"));
}

TEST_P(TensorTest, WrapSpansItsViewAndDropsTheOwnerLast) {
  const Tensor memory = Ramp({8});
  float* const data = static_cast<float*>(memory.data());
  const auto owner = std::make_shared<int>();
  {
    const Tensor view =
        *Tensor::Wrap(stream(), {DType::kF32, {3}, {-2}}, data + 5, owner)
             ->AsStrided({5}, {1});
    EXPECT_EQ(Values(view), (Floats{1, 2, 3, 4, 5}));
    EXPECT_THAT(view.AsStrided({6}, {1}), IsInvalid("allocation"));
    EXPECT_EQ(owner.use_count(), 2);
  }
  NDFFT_ASSERT_OK(stream().Synchronize());
  EXPECT_EQ(owner.use_count(), 1);
  EXPECT_THAT(Tensor::Wrap(stream(), {DType::kF32, {1}}, nullptr),
              IsInvalid("first_element"));
  EXPECT_THAT(Tensor::Wrap(stream(), {DType::kF64, {1}}, data + 1),
              IsInvalid("aligned to 8"));
  NDFFT_ASSERT_OK(Tensor::Wrap(stream(), {DType::kF32, {0, 4}}, nullptr));
}

TEST_P(TensorTest, ToSharesMemoryOnOneDeviceAndCopiesAcross) {
  const Stream streams[] = {NewStream(), NewStream()};
  const Tensor start = *Ramp({3}).Flip({0});
  Tensor x = start;
  for (int i = 0; i < 50000; ++i) {
    x = *x.To(streams[i % 2]);  // Builds no chain.
  }
  EXPECT_EQ(x.data(), start.data());
  EXPECT_EQ(x.stream(), streams[1]);
  const Tensor on_host = *x.To(*Stream::Create(Device::Cpu()));
  EXPECT_EQ(Values(on_host.Flip({0})->To(stream())), (Floats{0, 1, 2}));
}

TEST_P(TensorTest, ThreadsShareATensorAndLeakNothing) {
  const auto counter =
      std::make_shared<CountingAllocator>(stream().allocator());
  const Tensor x = Ramp({300, 400});
  std::vector<std::jthread> threads(8);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      for (int i = 0; i < 5; ++i) {
        const Tensor mine = *x.To(NewStream({.allocator = counter}));
        EXPECT_EQ(Values(mine.Permute({1, 0})->Contiguous()).at(301), 401);
      }
    });
  }
  threads.clear();
  EXPECT_EQ(counter->live_bytes(), 0);
}

}  // namespace
}  // namespace ndfft::testing
