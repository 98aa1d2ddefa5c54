/* ndfft's C interface. It is C99, and libndfft.so exports nothing else.
 *
 *   ndfft_options options = {.size = sizeof options, .op = NDFFT_OP_RFFTN};
 *   ndfft_plan* plan;
 *   if (ndfft_plan_create(&options, &x, 1, NULL, &plan) ||
 *       ndfft_plan_execute(plan, &x, 1, &y, NULL)) puts(ndfft_last_error());
 *   ndfft_plan_destroy(plan);
 *
 * Tensors are DLTensors in the caller's memory. Null strides mean row-major.
 * The complex types that DLPack cannot name are two lanes of bfloat16, int8 or
 * int16. Operators, options and errors are those of the C++ interface.
 *
 * Every function is thread-safe, and keeps no pointer that it is given. In an
 * option struct, `size` is its sizeof and zero is every other field's default,
 * so a program keeps working when a later library adds fields. */

#ifndef NDFFT_C_NDFFT_H_
#define NDFFT_C_NDFFT_H_

#include <dlpack/dlpack.h>
#include <stddef.h>
#include <stdint.h>

#define NDFFT_API __attribute__((visibility("default")))
#define NDFFT_MAX_RANK 32

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
  NDFFT_OK = 0,
  NDFFT_INVALID_ARGUMENT = 3,
  NDFFT_RESOURCE_EXHAUSTED = 8,  /* Memory ran out. */
  NDFFT_FAILED_PRECONDITION = 9, /* A CUDA graph cannot capture the call. */
  NDFFT_INTERNAL = 13,           /* A CUDA fault, for one. */
  NDFFT_UNAVAILABLE = 14         /* No driver, NVRTC or such GPU. */
} ndfft_status;

/* The cause of this thread's last failure. Valid until its next one. */
NDFFT_API const char* ndfft_last_error(void);

/* The operators, with the values of their namesakes in SciPy. */
enum {
  NDFFT_OP_FFTN = 1,
  NDFFT_OP_IFFTN,
  NDFFT_OP_RFFTN,
  NDFFT_OP_IRFFTN,
  NDFFT_OP_HFFTN,
  NDFFT_OP_IHFFTN,
  NDFFT_OP_DCTN,
  NDFFT_OP_IDCTN,
  NDFFT_OP_DSTN,
  NDFFT_OP_IDSTN,
  /* These have two operands. */
  NDFFT_OP_CONVOLVE,          /* a, b */
  NDFFT_OP_CORRELATE,         /* a, b */
  NDFFT_OP_SPECTRAL_FILTER,   /* x, response */
  NDFFT_OP_STFT,              /* signal, window */
  NDFFT_OP_POWER_SPECTROGRAM, /* signal, window */
  NDFFT_OP_ISTFT              /* frames, window */
};

enum {
  NDFFT_NORM_BACKWARD,
  NDFFT_NORM_FORWARD,
  NDFFT_NORM_ORTHO,
  NDFFT_NORM_NONE
};
enum {
  NDFFT_CENTERING_NONE,
  NDFFT_CENTERING_SPECTRUM,
  NDFFT_CENTERING_SIGNAL,
  NDFFT_CENTERING_BOTH
};
enum { NDFFT_ENGINE_AUTO, NDFFT_ENGINE_FUSED, NDFFT_ENGINE_CUFFT };
enum { NDFFT_CONVOLVE_FULL, NDFFT_CONVOLVE_SAME, NDFFT_CONVOLVE_VALID };
enum { NDFFT_EDGES_REFLECT, NDFFT_EDGES_ZERO };
enum { NDFFT_DEFAULT, NDFFT_YES, NDFFT_NO }; /* A choice. */

/* An operator ignores the fields that are not its own. */
typedef struct {
  size_t size;
  int32_t op;
  DLDataType precision; /* Of the result's parts. Default: the input's. */

  /* Each list is null, for its default, or has axis_count entries. */
  const int64_t* axes; /* Default: the last ones, if there are lengths; all. */
  const int64_t* lengths;
  const int64_t* modes;
  int32_t axis_count;

  int32_t norm;      /* FFT, DCT and DST. */
  int32_t centering; /* FFT. */
  int32_t engine;    /* FFT. */
  /* FFT, a choice. If yes, a complex operand or output is two consecutive real
   * DLTensors, which count as two operands: the real plane, then the other. */
  int32_t planar;

  int32_t dct_type;      /* 1 to 4. Default: 2. */
  int32_t orthogonalize; /* DCT and DST, a choice. */
  int32_t convolve_mode;
  int32_t onesided; /* Spectral filter and short-time transforms, a choice. */

  /* Short-time transforms. */
  int32_t center; /* A choice. Default: yes. */
  int32_t edges;
  int32_t reserved; /* Must be 0. */
  int64_t hop;
  int64_t fft_length;
  int64_t signal_length; /* Of NDFFT_OP_ISTFT's result. It has no default. */
} ndfft_options;

/* The type and the shape of a result, or of each of its planes. */
typedef struct {
  DLDataType dtype;
  int32_t ndim;
  int64_t shape[NDFFT_MAX_RANK];
} ndfft_output_spec;

/* Reads only the operands' types and shapes, and needs no device. */
NDFFT_API ndfft_status ndfft_infer_output(const ndfft_options* options,
                                          const DLTensor* operands,
                                          int32_t operand_count,
                                          ndfft_output_spec* output);

/* Immutable. Any number of threads and streams may use one at once. */
typedef struct ndfft_plan ndfft_plan;

/* Plans for the operands' device, types, shapes and strides; their data may be
 * null. `output_strides` is null for row-major. On failure *plan is null. */
NDFFT_API ndfft_status ndfft_plan_create(const ndfft_options* options,
                                         const DLTensor* operands,
                                         int32_t operand_count,
                                         const int64_t* output_strides,
                                         ndfft_plan** plan);

/* Plans the gradient of operand `which`, as torch.autograd defines it. The new
 * plan's operands are the output's gradient, and then `plan`'s without `which`.
 * Only a power spectrogram's gradient takes them all. */
NDFFT_API ndfft_status ndfft_plan_create_gradient(const ndfft_plan* plan,
                                                  int32_t which,
                                                  ndfft_plan** gradient);

/* Its work may still be queued. `plan` may be null. */
NDFFT_API void ndfft_plan_destroy(ndfft_plan* plan);

NDFFT_API ndfft_status ndfft_plan_output(const ndfft_plan* plan,
                                         ndfft_output_spec* output);

/* The scratch that one call needs, with that value of overwrite_input. */
NDFFT_API ndfft_status ndfft_plan_workspace_bytes(const ndfft_plan* plan,
                                                  int32_t overwrite_input,
                                                  size_t* bytes);

/* The passes, for people to read. Valid until this thread asks again. */
NDFFT_API ndfft_status ndfft_plan_explain(const ndfft_plan* plan,
                                          const char** text);

typedef struct {
  size_t size;
  void* stream; /* A cudaStream_t. Default: the legacy stream. */
  /* On the plan's device, aligned to 256 bytes. Default: ndfft's own pool. */
  void* workspace;
  size_t workspace_bytes;
  int32_t cpu_threads;     /* Default: all. */
  int32_t overwrite_input; /* Unless 0, the first operand may be scratch. */
} ndfft_execute_options;

/* On the CPU it returns when `output` is written. On a GPU it only enqueues, so
 * keep the memory until the stream has done the work. Strides other than those
 * planned are fine, but may compile. `options` may be null. */
NDFFT_API ndfft_status ndfft_plan_execute(const ndfft_plan* plan,
                                          const DLTensor* operands,
                                          int32_t operand_count,
                                          const DLTensor* output,
                                          const ndfft_execute_options* options);

#ifdef __cplusplus
}
#endif

#endif /* NDFFT_C_NDFFT_H_ */
