/* The driver's platform under an operating system. */
#define _POSIX_C_SOURCE 200809L

#include <stdio.h>

#include "driver.h"

#ifdef _WIN32
#include <windows.h>
void Idle(void) { Sleep(20); }
#else
#include <poll.h>
void Idle(void) { poll(NULL, 0, 20); }
#endif

static FILE* input;
static FILE* output;

int ReadBytes(void* to, size_t bytes) { return fread(to, 1, bytes, input) == bytes; }
int WriteBytes(const void* from, size_t bytes) { return fwrite(from, 1, bytes, output) == bytes; }

int main(void) {
  input = fopen("input.bin", "rb");
  output = fopen("output.bin", "wb");
  return RunModels();
}
