/* The driver's platform without an operating system. This is all that such a model gets: the memory
   functions, and for instances an allocator. Under qemu-arm, Linux's system calls move the bytes.
 */
#include <stdint.h>

#include "driver.h"

void* memmove(void* to, const void* from, size_t bytes) {
  unsigned char* target = to;
  const unsigned char* source = from;
  for (size_t i = 0; i < bytes; ++i) {
    const size_t at = target < source ? i : bytes - 1 - i;
    target[at] = source[at];
  }
  return to;
}

void* memcpy(void* to, const void* from, size_t bytes) { return memmove(to, from, bytes); }

void* memset(void* to, int value, size_t bytes) {
  for (size_t i = 0; i < bytes; ++i) ((unsigned char*)to)[i] = (unsigned char)value;
  return to;
}

#ifdef WITH_ALLOCATOR
/* The driver has one instance at a time. */
static uint64_t heap[1 << 20];
void* malloc(size_t bytes) { return bytes <= sizeof heap ? heap : NULL; }
void free(void* memory) { (void)memory; }
#endif

void Idle(void) {}

#ifdef __arm__
enum { kExit = 1, kOpen = 5, kRead = 3, kWrite = 4, kCreate = 8 };

static intptr_t SystemCall(intptr_t number, intptr_t first, intptr_t second, intptr_t third) {
  register intptr_t r0 __asm__("r0") = first;
  register intptr_t r1 __asm__("r1") = second;
  register intptr_t r2 __asm__("r2") = third;
  register intptr_t r7 __asm__("r7") = number;
  __asm__ volatile("svc 0" : "+r"(r0) : "r"(r1), "r"(r2), "r"(r7) : "memory");
  return r0;
}

static intptr_t input;
static intptr_t output;

int ReadBytes(void* to, size_t bytes) {
  return SystemCall(kRead, input, (intptr_t)to, (intptr_t)bytes) == (intptr_t)bytes;
}

int WriteBytes(const void* from, size_t bytes) {
  return SystemCall(kWrite, output, (intptr_t)from, (intptr_t)bytes) == (intptr_t)bytes;
}

void _start(void) {
  input = SystemCall(kOpen, (intptr_t)"input.bin", 0, 0);
  output = SystemCall(kCreate, (intptr_t)"output.bin", 0644, 0);
  SystemCall(kExit, RunModels(), 0, 0);
}
#endif
