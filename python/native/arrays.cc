#include "ndfft/python/native/arrays.h"

#include <cstddef>
#include <cstdint>
#include <exception>
#include <string>
#include <string_view>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "nanobind/stl/string_view.h"

namespace ndfft::python {
namespace {

namespace nb = nanobind;

constexpr std::pair<std::string_view, DType> kTypes[] = {
    {"float32", DType::kF32},   {"complex64", DType::kC64},
    {"float64", DType::kF64},   {"complex128", DType::kC128},
    {"float16", DType::kF16},   {"complex32", DType::kC32},
    {"bfloat16", DType::kBF16}, {"int8", DType::kI8},
    {"uint8", DType::kU8},      {"int16", DType::kI16},
    {"uint16", DType::kU16}};

// A borrowed reference, with none of the counting that nb::tuple does.
nb::handle Item(nb::handle tuple, Py_ssize_t index) {
  PyObject* item = PyTuple_GetItem(tuple.ptr(), index);
  if (item == nullptr) throw nb::python_error();
  return item;
}

void* ToAddress(nb::handle number) {
  void* address = PyLong_AsVoidPtr(number.ptr());
  if (address == nullptr && PyErr_Occurred()) throw nb::python_error();
  return address;
}

Tensor BorrowBuffer(const Stream& stream, DType dtype, nb::handle array) {
  Py_buffer view;
  if (PyObject_GetBuffer(array.ptr(), &view, PyBUF_STRIDES) != 0) {
    throw nb::python_error();
  }
  const absl::Cleanup release = [&] { PyBuffer_Release(&view); };
  const auto size = static_cast<Py_ssize_t>(SizeOf(dtype));
  if (view.itemsize != size) {
    throw nb::type_error("the buffer has another type");
  }
  TensorSpec spec = {dtype, Dims(view.shape, view.shape + view.ndim)};
  bool aligned =
      reinterpret_cast<uintptr_t>(view.buf) % SizeOf(RealDType(dtype)) == 0;
  for (int i = 0; i < view.ndim; ++i) {
    aligned &= view.shape[i] <= 1 || view.strides[i] % size == 0;
    spec.strides.push_back(view.strides[i] / size);
  }
  if (!aligned) throw nb::buffer_error("the array's elements are not aligned");
  Tensor tensor = ValueOrRaise(Tensor::Wrap(stream, spec, view.buf));
  if (view.readonly) return tensor.AsReadOnly();
  return tensor;
}

}  // namespace

void RaiseIfError(const absl::Status& status) {
  if (status.ok()) return;
  PyObject* type = absl::IsInvalidArgument(status)     ? PyExc_ValueError
                   : absl::IsResourceExhausted(status) ? PyExc_MemoryError
                                                       : PyExc_RuntimeError;
  PyErr_SetString(type, std::string(status.message()).c_str());
  throw nb::python_error();
}

Dims ToDims(nb::handle tuple) {
  const Py_ssize_t size = PyTuple_Size(tuple.ptr());
  if (size < 0) throw nb::python_error();
  Dims dims(size);
  for (Py_ssize_t i = 0; i < size; ++i) {
    dims[i] = PyLong_AsLongLong(Item(tuple, i).ptr());
    if (dims[i] == -1 && PyErr_Occurred()) throw nb::python_error();
  }
  return dims;
}

DType ToDType(nb::handle name) {
  const auto text = nb::cast<std::string_view>(name);
  for (const auto& [known, dtype] : kTypes) {
    if (text == known) return dtype;
  }
  nb::raise_type_error("ndfft has no type %s", std::string(text).c_str());
}

// Takes scratch from the array library. Its blocks go back together when the
// call is enqueued, which is soon enough on one stream.
class CallSite::PythonAllocator : public Allocator {
 public:
  explicit PythonAllocator(nb::handle allocate) : allocate_(allocate) {}

  absl::StatusOr<void*> Allocate(size_t bytes, StreamId stream) override {
    const nb::gil_scoped_acquire gil;
    try {
      blocks_.push_back(allocate_(stream.device.ordinal(), bytes));
      return ToAddress(Item(blocks_.back(), 1));
    } catch (const nb::python_error&) {
      error_ = std::current_exception();
      return absl::ResourceExhaustedError(
          "the array library's allocator failed");
    }
  }
  void Deallocate(void*, size_t, StreamId) override {}

  void RethrowError() const {
    if (error_) std::rethrow_exception(error_);
  }

  // The library may keep the allocator for longer, and drop it without the GIL.
  void Release() {
    blocks_.clear();
    error_ = nullptr;
  }

 private:
  nb::handle allocate_;
  std::vector<nb::object> blocks_;
  std::exception_ptr error_;
};

CallSite::CallSite(nb::handle place) : stream_(Open(place)) {}

CallSite::~CallSite() {
  if (allocator_) allocator_->Release();
}

Stream CallSite::Open(nb::handle place) {
  if (!nb::isinstance<nb::tuple>(place)) {
    return ValueOrRaise(Stream::Borrow(Device::Cpu(), nullptr,
                                       {.cpu_threads = nb::cast<int>(place)}));
  }
  // Device::Cuda asks the driver, which is too slow for every call.
  thread_local Device device;
  const int ordinal = nb::cast<int>(Item(place, 0));
  if (!device.is_cuda() || device.ordinal() != ordinal) {
    device = ValueOrRaise(Device::Cuda(ordinal));
  }
  allocator_ = std::make_shared<PythonAllocator>(Item(place, 2));
  return ValueOrRaise(Stream::Borrow(device, ToAddress(Item(place, 1)),
                                     {.allocator = allocator_}));
}

Tensor CallSite::Borrow(nb::handle array) const {
  const DType dtype = ToDType(Item(array, 0));
  if (PyTuple_Size(array.ptr()) == 2) {
    return BorrowBuffer(stream_, dtype, Item(array, 1));
  }
  const TensorSpec spec = {dtype, ToDims(Item(array, 2)),
                           ToDims(Item(array, 3))};
  return ValueOrRaise(Tensor::Wrap(stream_, spec, ToAddress(Item(array, 1))));
}

void CallSite::Finish(const absl::Status& status) const {
  if (!status.ok() && allocator_) allocator_->RethrowError();
  RaiseIfError(status);
}

}  // namespace ndfft::python
