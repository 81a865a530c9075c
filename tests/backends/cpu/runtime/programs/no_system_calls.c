/* In seccomp's strict mode, any system call but read, write and exit kills the process. */

#define _GNU_SOURCE
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "tests/compiler/interface/programs/check.h"
#include "wide.h"

static _Alignas(wide_WORKSPACE_ALIGNMENT) char workspace[wide_WORKSPACE_BYTES];
static float tensors[5][wide_INPUT_ELEMENTS_arg0];

int main(void) {
  const void* inputs[] = {tensors[0], tensors[1]};
  void* outputs[] = {tensors[2], tensors[3], tensors[4]};
  const graphcc_context context = {sizeof context, workspace, sizeof workspace};
  wide_instance* model;
  EXPECT(wide_create(NULL, &model) == GRAPHCC_OK);

  /* A container's own filter rules strict mode out. */
  if (prctl(PR_SET_SECCOMP, SECCOMP_MODE_STRICT) != 0) puts("system calls are not checked");
  syscall(SYS_exit, wide_invoke(model, inputs, outputs) | wide_execute(&context, inputs, outputs));
}
