#include <ndfft/c/ndfft.h>
#include <stdio.h>

int main(void) {
  float samples[4] = {1, 2, 3, 4};
  float bins[3][2];
  int64_t length = 4;
  DLTensor x = {samples, {kDLCPU, 0}, 1, {kDLFloat, 32, 1}, &length, NULL, 0};

  ndfft_options options = {.size = sizeof options, .op = NDFFT_OP_RFFTN};
  ndfft_plan* plan = NULL;
  ndfft_output_spec spec;
  ndfft_status status = ndfft_plan_create(&options, &x, 1, NULL, &plan);
  if (status == NDFFT_OK) status = ndfft_plan_output(plan, &spec);
  if (status == NDFFT_OK) {
    DLTensor y = {bins, x.device, spec.ndim, spec.dtype, spec.shape, NULL, 0};
    status = ndfft_plan_execute(plan, &x, 1, &y, NULL);
  }
  ndfft_plan_destroy(plan);

  if (status != NDFFT_OK) {
    fprintf(stderr, "%s\n", ndfft_last_error());
    return 1;
  }
  printf("bin 1 is %g%+gi\n", bins[1][0], bins[1][1]);
  return bins[1][0] == -2 && bins[1][1] == 2 ? 0 : 1;
}
