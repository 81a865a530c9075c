/* What the driver needs from each platform, and gives to it. */
#include <stddef.h>

/* These move all the bytes, or return zero. */
int ReadBytes(void* to, size_t bytes);
int WriteBytes(const void* from, size_t bytes);

/* Lets other threads, if there are any, fall asleep. */
void Idle(void);

/* Zero, or the line of the driver at which a check failed. */
int RunModels(void);
