#include "ndfft/tensor/dlpack.h"

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "gtest/gtest.h"
#include "ndfft/runtime/test_support.h"
#include "ndfft/testing/status_matchers.h"

namespace ndfft::testing {
namespace {

// Another framework's 2 x 2 matrix, one element into its host memory.
struct Foreign {
  float values[5] = {0, 1, 2, 3, 4};
  int64_t shape[2] = {2, 2};
  int64_t strides[2] = {1, 2};
  int deleted = 0;
  DLManagedTensorVersioned managed = {
      .version = {DLPACK_MAJOR_VERSION, 0},
      .manager_ctx = this,
      .deleter =
          [](DLManagedTensorVersioned* self) {
            ++static_cast<Foreign*>(self->manager_ctx)->deleted;
          },
      .flags = 0,
      .dl_tensor = {
          values, {kDLCPU, 0}, 2, {kDLFloat, 32, 1}, shape, strides, 4}};
};

Stream CpuStream() { return *Stream::Create(Device::Cpu()); }

TEST(DLPackImportTest, CallsTheDeleterAfterTheLastView) {
  Foreign foreign;
  {
    const Tensor view = *FromDLPack(CpuStream(), &foreign.managed)->Flip({0});
    EXPECT_EQ(*view.ToHost<float>(), (std::vector<float>{2, 4, 1, 3}));
    EXPECT_EQ(foreign.deleted, 0);
  }
  EXPECT_EQ(foreign.deleted, 1);
}

TEST(DLPackImportTest, TakesALegacyTensorWithNoStridesOrDeleter) {
  const Foreign foreign;
  DLManagedTensor legacy = {foreign.managed.dl_tensor, nullptr, nullptr};
  legacy.dl_tensor.strides = nullptr;
  EXPECT_EQ(*FromDLPack(CpuStream(), &legacy)->ToHost<float>(),
            (std::vector<float>{1, 2, 3, 4}));
}

TEST(DLPackImportTest, DeletesWhatItRefuses) {
  using Managed = DLManagedTensorVersioned;
  constexpr struct {
    void (*spoil)(Managed&);
    const char* words;
  } kCases[] = {
      {[](Managed& m) { m.version.major = 9; }, "version.major is 9"},
      {[](Managed& m) { m.dl_tensor.device.device_type = kDLCUDA; }, "type 2"},
      {[](Managed& m) { m.dl_tensor.dtype.code = kDLInt; }, "code 0"},
      {[](Managed& m) { m.dl_tensor.dtype.lanes = 4; }, "4 lanes"},
      {[](Managed& m) { m.dl_tensor.ndim = -1; }, "ndim is -1"},
      {[](Managed& m) { m.dl_tensor.shape[0] = -3; }, "negative"},
      {[](Managed& m) { m.dl_tensor.data = nullptr; }, "first_element"},
      {[](Managed& m) { m.dl_tensor.byte_offset = 1; }, "aligned"},
      {[](Managed& m) { m.dl_tensor.byte_offset = ~0ULL; }, "byte_offset"}};
  for (const auto [spoil, words] : kCases) {
    Foreign foreign;
    spoil(foreign.managed);
    EXPECT_THAT(FromDLPack(CpuStream(), &foreign.managed), IsInvalid(words));
    EXPECT_EQ(foreign.deleted, 1) << words;
  }
  EXPECT_THAT(FromDLPack(CpuStream(), static_cast<Managed*>(nullptr)),
              IsInvalid("null"));
}

TEST(DLPackImportTest, KeepsTheReadOnlyFlag) {
  Foreign foreign;
  foreign.managed.flags = DLPACK_FLAG_BITMASK_READ_ONLY;
  const Tensor x = *FromDLPack(CpuStream(), &foreign.managed);
  EXPECT_THAT(x.CopyFrom(*x.Flip({0})), IsInvalid("read-only"));
  NDFFT_ASSERT_OK_AND_ASSIGN(DLManagedTensorVersioned * managed, ToDLPack(x));
  EXPECT_EQ(managed->flags, DLPACK_FLAG_BITMASK_READ_ONLY);
  managed->deleter(managed);
}

class DLPackTest : public DeviceTest {};
NDFFT_TEST_ON_EACH_DEVICE(DLPackTest);

TEST_P(DLPackTest, NumbersStreamsAsTheProtocolDoes) {
  const Stream legacy = *Stream::Borrow(device(), nullptr);
  if (device().is_cuda()) {
    EXPECT_EQ(DLPackStreamNumber(legacy), 1);
    EXPECT_EQ(DLPackStreamNumber(stream()),
              reinterpret_cast<intptr_t>(stream().native_handle()));
  } else {
    EXPECT_EQ(DLPackStreamNumber(legacy), std::nullopt);
  }
}

TEST_P(DLPackTest, ExportHoldsTheMemoryUntilItsDeleter) {
  const auto counter =
      std::make_shared<CountingAllocator>(stream().allocator());
  NDFFT_ASSERT_OK_AND_ASSIGN(
      DLManagedTensorVersioned * managed,
      ToDLPack(
          *Tensor::Empty(NewStream({.allocator = counter}), DType::kC64, {2, 3})
               ->Permute({1, 0}),
          stream()));
  const DLTensor& tensor = managed->dl_tensor;
  EXPECT_EQ(tensor.device.device_type, device().is_cuda() ? kDLCUDA : kDLCPU);
  EXPECT_EQ(tensor.dtype.code, kDLComplex);
  EXPECT_EQ(tensor.dtype.bits, 64);
  EXPECT_EQ(Dims(tensor.shape, tensor.shape + tensor.ndim), (Dims{3, 2}));
  EXPECT_EQ(Dims(tensor.strides, tensor.strides + 2), (Dims{1, 3}));
  EXPECT_EQ(managed->flags, 0);
  EXPECT_EQ(counter->live_bytes(), 48);
  managed->deleter(managed);
  EXPECT_EQ(counter->live_bytes(), 0);
}

TEST_P(DLPackTest, EveryTypeThatDLPackNamesComesBack) {
  for (int i = 0; IsValid(static_cast<DType>(i)); ++i) {
    const Tensor x = *Tensor::Empty(stream(), static_cast<DType>(i), {3})
                          ->BroadcastTo({2, 3});
    if (x.dtype() == DType::kBC32 ||
        (IsComplex(x.dtype()) && IsInteger(x.dtype()))) {
      EXPECT_THAT(ToDLPack(x), IsInvalid("export AsReal()"));
      continue;
    }
    NDFFT_ASSERT_OK_AND_ASSIGN(DLManagedTensorVersioned * managed, ToDLPack(x));
    EXPECT_EQ(managed->flags, DLPACK_FLAG_BITMASK_READ_ONLY);
    NDFFT_ASSERT_OK_AND_ASSIGN(const Tensor y, FromDLPack(stream(), managed));
    EXPECT_EQ(y.spec(), x.spec());
    EXPECT_EQ(y.data(), x.data());
  }
}

}  // namespace
}  // namespace ndfft::testing
