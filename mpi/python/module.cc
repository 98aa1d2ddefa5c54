// The module ndfft._mpi. ndfft/_mpi.pyi describes its functions.

#include <mpi.h>

#include <optional>
#include <stdexcept>

#include "absl/strings/str_cat.h"
#include "nanobind/nanobind.h"
#include "nanobind/stl/string.h"
#include "ndfft/mpi/distributed_plan.h"
#include "ndfft/python/native/arrays.h"

namespace ndfft::python {
namespace {

namespace nb = nanobind;

// A collective call waits for other ranks, so other threads should run.
template <typename Call>
auto WithoutGil(Call call) {
  const nb::gil_scoped_release release;
  return call();
}

MPI_Comm ToComm(MPI_Fint handle) {
  int initialized = 0;
  MPI_Initialized(&initialized);
  if (initialized != 0) return MPI_Comm_f2c(handle);
  throw std::runtime_error(
      "MPI is not initialized, or mpi4py has another than ndfft was built "
      "with");
}

std::optional<Box> ToBox(nb::handle box) {
  if (box.is_none()) return std::nullopt;
  return Box{ToDims(box[0]), ToDims(box[1])};
}

nb::tuple FromDims(DimSpan dims) {
  nb::list list;
  for (const int64_t value : dims) list.append(value);
  return nb::tuple(list);
}

nb::tuple Describe(const TensorSpec& global, const Box& box) {
  return nb::make_tuple(absl::StrCat(global.dtype), FromDims(global.shape),
                        FromDims(box.start), FromDims(box.shape));
}

DistributedFftPlan Create(MPI_Fint handle, int gpu, const nb::tuple& spec,
                          const nb::tuple& transform, const nb::tuple& boxes) {
  MPI_Comm comm = ToComm(handle);
  const Device device =
      gpu < 0 ? Device::Cpu() : ValueOrRaise(Device::Cuda(gpu));
  const Dims shape = ToDims(spec[0]);
  const DType dtype = ToDType(spec[1]);
  const auto kind = static_cast<FftKind>(nb::cast<int>(transform[0]));
  const FftOptions options = {
      .axes = ToDims(transform[1]),
      .lengths = ToDims(transform[2]),
      .modes = ToDims(transform[3]),
      .norm = static_cast<FftNorm>(nb::cast<int>(transform[4])),
      .centering = static_cast<FftCentering>(nb::cast<int>(transform[5]))};
  const Distribution distribution = {ToBox(boxes[0]), ToBox(boxes[1])};
  return ValueOrRaise(WithoutGil([&] {
    return DistributedFftPlan::Create(comm, device, dtype, shape, kind, options,
                                      distribution);
  }));
}

void Execute(const DistributedFftPlan& plan, nb::handle place, nb::handle input,
             nb::handle output) {
  const CallSite site(place);
  const Tensor x = site.Borrow(input);
  const Tensor y = site.Borrow(output);
  site.Finish(WithoutGil([&] { return plan.ExecuteInto(x, y); }));
}

void Define(nb::module_& module) {
  using Plan = DistributedFftPlan;
  module.def("create", &Create);
  module.def("check_gpu", [](int gpu) { ValueOrRaise(Device::Cuda(gpu)); });
  nb::class_<Plan>(module, "Plan")
      .def("execute", &Execute)
      .def("inverse",
           [](const Plan& plan) {
             return ValueOrRaise(WithoutGil([&] { return plan.Inverse(); }));
           })
      .def("adjoint",
           [](const Plan& plan) {
             return ValueOrRaise(WithoutGil([&] { return plan.Adjoint(); }));
           })
      .def("sides",
           [](const Plan& plan) {
             return nb::make_tuple(
                 Describe(plan.global_input(), plan.input_box()),
                 Describe(plan.global_output(), plan.output_box()));
           })
      .def("explain", &Plan::Explain);
}

}  // namespace
}  // namespace ndfft::python

NB_MODULE(_mpi, module) { ndfft::python::Define(module); }
