// The module ndfft._native. ndfft/_native.pyi describes its functions.

#include <utility>

#include "nanobind/nanobind.h"
#include "nanobind/stl/string.h"
#include "ndfft/ops/frequencies.h"
#include "ndfft/python/native/arrays.h"
#include "ndfft/python/native/plans.h"
#include "ndfft/python/native/xla.h"

namespace ndfft::python {
namespace {

namespace nb = nanobind;

Operation ToOperation(const nb::tuple& operation, int target) {
  if (operation.size() != 4) throw nb::type_error("that is no Operation");
  return {nb::cast<std::string>(operation[0]), ToDims(operation[1]),
          ToDims(operation[2]), ToDims(operation[3]), target};
}

void Execute(const nb::tuple& operation, int target, nb::handle place,
             bool overwrite_input, int output_count, const nb::args& arrays) {
  if (output_count < 1 || arrays.size() <= static_cast<size_t>(output_count)) {
    throw nb::type_error("a call needs inputs and an output");
  }
  Operation converted = ToOperation(operation, target);
  const CallSite site(place);
  absl::InlinedVector<Tensor, 4> tensors;
  for (const nb::handle array : arrays) tensors.push_back(site.Borrow(array));
  const absl::Span<const Tensor> all = tensors;
  absl::Status status;
  {
    const nb::gil_scoped_release release;
    status = Run(std::move(converted), all.first(all.size() - output_count),
                 all.last(output_count), overwrite_input);
  }
  site.Finish(status);
}

TensorSpec ToSpec(nb::handle spec) {
  return {ToDType(spec[1]), ToDims(spec[0])};
}

void CheckCall(const nb::tuple& operation, int target, const nb::tuple& inputs,
               const nb::tuple& output) {
  Request request = {ToOperation(operation, target), {}, {}, ToSpec(output)};
  for (const nb::handle input : inputs) request.inputs.push_back(ToSpec(input));
  RaiseIfError(Check(request));
}

nb::tuple Stats() {
  const auto [plans, table_bytes, hits, misses, compiled] = GetPlanStats();
  return nb::make_tuple(hits, misses, plans, compiled, table_bytes);
}

}  // namespace
}  // namespace ndfft::python

NB_MODULE(_native, module) {
  namespace nb = nanobind;
  namespace python = ndfft::python;
  module.def("execute", &python::Execute);
  module.def("check", &python::CheckCall);
  module.def("cache_stats", &python::Stats);
  module.def("clear_cache", &python::ClearPlans,
             nb::call_guard<nb::gil_scoped_release>());
  module.def("next_fast_length", &ndfft::NextFastLength);
  module.attr("xla_cpu_handler") = nb::capsule(python::XlaCpuHandler());
  module.attr("xla_cuda_handler") = nb::capsule(python::XlaCudaHandler());
}
