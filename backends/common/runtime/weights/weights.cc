// Maps and checks a weights file, for every backend.

#include "backends/common/runtime/checks.h"
#include "backends/common/runtime/weights/header.h"
#include "backends/common/runtime/weights/mapping.h"

namespace graphcc::runtime {
namespace {

// NAME_execute does this on every call, so it goes by words.
bool StartsWith(const void* file, const WeightsHeader& header) {
  using Word [[gnu::may_alias]] = uint64_t;
  Word differences = 0;
  for (size_t i = 0; i < sizeof(header) / sizeof(Word); ++i) {
    differences |= static_cast<const Word*>(file)[i] ^ reinterpret_cast<const Word*>(&header)[i];
  }
  return differences == 0;
}

// For a file that does not start with the expected header.
[[gnu::cold, gnu::noinline]] int Diagnose(const void* file, uint64_t bytes) {
  if (bytes >= sizeof(uint64_t) && *static_cast<const uint64_t*>(file) != WeightsHeader::kMagic) {
    return GRAPHCC_FOREIGN_WEIGHTS;
  }
  if (bytes < sizeof(WeightsHeader)) return GRAPHCC_TRUNCATED_WEIGHTS;
  const auto& header = *static_cast<const WeightsHeader*>(file);
  return header.header_checksum == header.ChecksumOfFields() ? GRAPHCC_FOREIGN_WEIGHTS
                                                             : GRAPHCC_CORRUPT_WEIGHTS;
}

int CheckFile(const WeightSource& source, const void* file, uint64_t bytes, bool reads_all) {
  const WeightsHeader& header = *source.header;
  if (int status = CheckHeader(header, file, bytes)) return status;
  if (!reads_all) return GRAPHCC_OK;
  return Checksum::Of(DataOf(source, file), header.data_bytes) == header.data_checksum
             ? GRAPHCC_OK
             : GRAPHCC_CORRUPT_WEIGHTS;
}

int MapWeights(const WeightSource& source, const char* path, bool reads_all, const void*& mapped) {
  const uint64_t expected_bytes = source.header->FileBytes();
  const void* file = nullptr;
  uint64_t bytes = 0;
  if (!MapFile(path == nullptr ? source.default_path : path, expected_bytes, file, bytes)) {
    return GRAPHCC_MISSING_WEIGHTS;
  }
  if (bytes == 0) return GRAPHCC_TRUNCATED_WEIGHTS;
  int status = CheckFile(source, file, bytes, reads_all);
  if (status == GRAPHCC_OK && bytes > expected_bytes) status = GRAPHCC_CORRUPT_WEIGHTS;
  if (status == GRAPHCC_OK) {
    mapped = file;
  } else {
    UnmapFile(file, bytes < expected_bytes ? bytes : expected_bytes);
  }
  return status;
}

}  // namespace

int CheckHeader(const WeightsHeader& expected, const void* file, uint64_t bytes) {
  if (file == nullptr) return GRAPHCC_MISSING_WEIGHTS;
  if (reinterpret_cast<uintptr_t>(file) % kWeightsAlignment != 0) return GRAPHCC_MISALIGNED_WEIGHTS;
  if (bytes < sizeof(expected) || !StartsWith(file, expected)) return Diagnose(file, bytes);
  return bytes < expected.FileBytes() ? GRAPHCC_TRUNCATED_WEIGHTS : GRAPHCC_OK;
}

int OpenWeightsFile(const WeightSource& source, const graphcc_options& options, Weights& weights) {
  const bool reads_all = (options.weights_flags & GRAPHCC_SKIP_CHECKSUM) == 0;
  const bool ends_inside_path =
      options.weights_path != nullptr &&
      options.struct_size < offsetof(graphcc_options, weights_path) + sizeof(void*);
  if (ends_inside_path) return GRAPHCC_INVALID_OPTION;
  if (options.weights == nullptr) {
    if (options.weights_bytes != 0) return GRAPHCC_MISSING_WEIGHTS;
    weights.is_mapped = true;
    return MapWeights(source, options.weights_path, reads_all, weights.file);
  }
  if (options.weights_path != nullptr) return GRAPHCC_INVALID_OPTION;
  weights.file = options.weights;
  return CheckFile(source, options.weights, options.weights_bytes, reads_all);
}

void UnmapWeights(const WeightSource& source, const void* file) {
  if (file != nullptr) UnmapFile(file, source.header->FileBytes());
}

extern "C" {

int GraphccCheckWeights(const WeightSource* source, const void* file, uint64_t bytes) {
  return CheckFile(*source, file, bytes, /*reads_all=*/true);
}

int GraphccMapWeights(const WeightSource* source, const char* path, const void** file) {
  if (file == nullptr) return GRAPHCC_NULL_POINTER;
  *file = nullptr;
  return MapWeights(*source, path, /*reads_all=*/true, *file);
}

void GraphccUnmapWeights(const WeightSource* source, const void* file) {
  UnmapWeights(*source, file);
}

}  // extern "C"

}  // namespace graphcc::runtime
