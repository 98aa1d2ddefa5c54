#ifndef NDFFT_FFT_CALL_USUAL_CALL_H_
#define NDFFT_FFT_CALL_USUAL_CALL_H_

#include <cstddef>
#include <cstdint>

#include "ndfft/fft/ir/transform.h"
#include "ndfft/runtime/device.h"
#include "ndfft/tensor/tensor.h"
#include "ndfft/tensor/tensor_spec.h"

namespace ndfft::internal {

// Recognizes the call that a plan was made for, which passes every check and
// needs no copy. The checks themselves take longer than a short transform.
class UsualCall {
 public:
  UsualCall(Device device, const Transform& transform);

  // Never true for a plan whose operands are several, planar or empty.
  bool Matches(const Tensor& input, const Tensor& output) const {
    const auto from = reinterpret_cast<uintptr_t>(input.data());
    const auto to = reinterpret_cast<uintptr_t>(output.data());
    const auto distance = static_cast<int64_t>(to - from);
    const bool apart = distance <= apart_before_ || distance >= apart_after_;
    if (!(apart || (distance == 0 && runs_in_place_)) ||
        !input_.Matches(input.spec(), from) ||
        !output_.Matches(output.spec(), to)) {
      return false;
    }
    const Stream& stream = input.stream();
    return stream.device() == device_ && stream == output.stream() &&
           !output.is_read_only();
  }

 private:
  struct Layout {
    Layout() = default;
    explicit Layout(const Operand& operand);

    bool Matches(const TensorSpec& given, uintptr_t address) const {
      if (given.dtype != dtype || given.shape.size() != rank ||
          (address & low_bits) != 0) {
        return false;
      }
      const int64_t* const shape = given.shape.data();
      const int64_t* const strides = given.strides.data();
      for (size_t i = 0; i < rank; ++i) {
        if (shape[i] != dims[i].extent || strides[i] != dims[i].stride) {
          return false;
        }
      }
      return true;
    }

    DType dtype = DType::kF32;
    size_t rank = 0;         // No tensor has rank 0.
    uintptr_t low_bits = 0;  // Those that its alignment keeps clear.
    struct {
      int64_t extent;
      int64_t stride;
    } dims[kMaxRank] = {};
  };

  Device device_;
  Layout input_;
  Layout output_;
  // The distances from input to output, in bytes, at which they stop meeting.
  int64_t apart_before_ = 0;
  int64_t apart_after_ = 0;
  bool runs_in_place_ = false;
};

}  // namespace ndfft::internal

#endif  // NDFFT_FFT_CALL_USUAL_CALL_H_
