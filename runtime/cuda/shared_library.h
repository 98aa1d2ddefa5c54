#ifndef NDFFT_RUNTIME_CUDA_SHARED_LIBRARY_H_
#define NDFFT_RUNTIME_CUDA_SHARED_LIBRARY_H_

#include <dlfcn.h>

#include <string>

#include "absl/status/status.h"

// Inside a struct with a SharedLibrary named `library`, declares a pointer with
// the name and the type of `function`.
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name.
#define NDFFT_IMPORT(function)     \
  decltype(&::function) function = \
      library.Find<decltype(&::function)>(#function)
// NOLINTEND(bugprone-macro-parentheses)

namespace ndfft::gpu {

// A library opened at run time, so that programs start without it. It is never
// closed.
class SharedLibrary {
 public:
  // `flags` are further ones of dlopen's.
  explicit SharedLibrary(const std::string& name, int flags = 0)
      : handle_(dlopen(name.c_str(), RTLD_LAZY | flags)) {
    if (handle_ != nullptr) return;
    const char* error = dlerror();  // RTLD_NOLOAD may give none.
    status_ = absl::UnavailableError(
        error != nullptr ? error : name + " is not loaded");
  }

  template <typename Pointer>
  Pointer Find(const char* name) {
    if (!status_.ok()) return nullptr;
    void* symbol = dlsym(handle_, name);
    if (symbol == nullptr) status_ = absl::UnavailableError(dlerror());
    return reinterpret_cast<Pointer>(symbol);
  }

  // Unavailable if the library, or any function asked for, is missing.
  const absl::Status& status() const { return status_; }

 private:
  void* handle_;
  absl::Status status_;
};

}  // namespace ndfft::gpu

#endif  // NDFFT_RUNTIME_CUDA_SHARED_LIBRARY_H_
