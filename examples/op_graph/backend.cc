#include "ndfft/examples/op_graph/backend.h"

#include <new>

namespace ndfft::examples {
namespace {

class CpuBackend final : public Backend {
 public:
  void Deallocate(void* data, size_t, StreamId) override {
    operator delete(data, std::align_val_t{kAlignment});
  }

  void* native_stream() override { return this; }

  absl::Status Enqueue(const Stream&, Multiply multiply) override {
    for (int i = 0; i < multiply.out_size; ++i) multiply.WriteElement(i);
    return absl::OkStatus();
  }

  absl::StatusOr<Work> Record(const Work& work) override { return work; }

 private:
  absl::StatusOr<void*> AllocateBlock(size_t bytes) override {
    void* data = operator new(bytes, std::align_val_t{kAlignment},
                              std::nothrow);
    if (data == nullptr) return absl::ResourceExhaustedError("out of memory");
    return data;
  }
};

}  // namespace

std::shared_ptr<Backend> MakeCpuBackend() {
  return std::make_shared<CpuBackend>();
}

}  // namespace ndfft::examples
