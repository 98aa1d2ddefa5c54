#ifndef NDFFT_RUNTIME_CPU_FLOAT_MODE_H_
#define NDFFT_RUNTIME_CPU_FLOAT_MODE_H_

#include <cfenv>

namespace ndfft::cpu {

// How this thread rounds, and whether it flushes subnormal numbers to zero.
inline femode_t CurrentFloatMode() {
  femode_t mode;
  fegetmode(&mode);
  return mode;
}

// Gives this thread another mode for a scope. FE_DFL_MODE is IEEE 754's own.
class FloatModeScope {
 public:
  explicit FloatModeScope(const femode_t* mode) { fesetmode(mode); }
  FloatModeScope(const FloatModeScope&) = delete;
  FloatModeScope& operator=(const FloatModeScope&) = delete;
  ~FloatModeScope() { fesetmode(&previous_); }

 private:
  const femode_t previous_ = CurrentFloatMode();
};

}  // namespace ndfft::cpu

#endif  // NDFFT_RUNTIME_CPU_FLOAT_MODE_H_
