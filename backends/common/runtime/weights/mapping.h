// What weights files need from an operating system. Each system has a file that defines these.

#pragma once

#include <stddef.h>
#include <stdint.h>

namespace graphcc::runtime {

// Maps at most the first `most_bytes` of a file for reading, and returns whether it could. `start`
// stays as it is for an empty file.
bool MapFile(const char* path, size_t most_bytes, const void*& start, uint64_t& file_bytes);

// `bytes` is how many were mapped.
void UnmapFile(const void* start, size_t bytes);

}  // namespace graphcc::runtime
