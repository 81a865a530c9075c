// How the runtimes of both backends check what a caller gives them. This is freestanding code.

#pragma once

#include <stddef.h>
#include <stdint.h>

#include "backends/common/abi/types.h"

namespace graphcc::runtime {

inline constexpr const char* kNullInstance = "the instance is NULL";

// What NAME_error returns.
struct Message {
  void Clear() { text[0] = '\0'; }

  template <size_t kCount>
  [[gnu::always_inline]] void Set(const char* const (&pieces)[kCount]) {
    size_t length = 0;
    for (const char* piece : pieces) {
      while (*piece != '\0' && length + 1 < sizeof(text)) text[length++] = *piece++;
    }
    text[length] = '\0';
  }

  char text[248];
};

// A larger struct_size was left uninitialised.
inline constexpr uint32_t kMaxStructSize = 1024;

// What a struct_size of zero stands for: the first release's fields.
inline constexpr uint32_t kFirstOptionsSize = offsetof(graphcc_options, threads) + sizeof(int32_t);
inline constexpr uint32_t kFirstContextSize =
    offsetof(graphcc_context, workspace_bytes) + sizeof(uint64_t);

// Copies a struct that the caller may have compiled shorter or longer than ours into `ours`, which
// is zero. Ignoring a field that we do not know could give a wrong answer, so it must be zero.
[[gnu::noinline]] static inline int ReadResized(const unsigned char* theirs, uint32_t their_size,
                                                unsigned char* ours, uint32_t our_size) {
  if (their_size % sizeof(uint32_t) != 0 || their_size > kMaxStructSize) {
    return GRAPHCC_INVALID_OPTION;
  }
  for (uint32_t i = 0; i < their_size; ++i) {
    if (i < our_size) {
      ours[i] = theirs[i];
    } else if (theirs[i] != 0) {
      return GRAPHCC_UNKNOWN_OPTION;
    }
  }
  return GRAPHCC_OK;
}

template <typename Struct>
[[gnu::always_inline]] int Read(const Struct* theirs, uint32_t first_size, Struct& ours) {
  ours = {};
  if (theirs == nullptr) return GRAPHCC_OK;
  uint32_t size = theirs->struct_size == 0 ? first_size : theirs->struct_size;
  if (size == sizeof(Struct)) {
    ours = *theirs;
    return GRAPHCC_OK;
  }
  if (size == first_size) {
    __builtin_memcpy(&ours, theirs, first_size);
    return GRAPHCC_OK;
  }
  return ReadResized(reinterpret_cast<const unsigned char*>(theirs), size,
                     reinterpret_cast<unsigned char*>(&ours), sizeof(Struct));
}

// The first tensor that needs a buffer and has none, or null.
static inline const graphcc_tensor* FindMissing(const graphcc_tensor* const* tensors, int32_t count,
                                                const void* const* buffers) {
  if (count > 0 && buffers == nullptr) return tensors[0];
  for (int32_t i = 0; i < count; ++i) {
    if (buffers[i] == nullptr && tensors[i]->may_be_null == 0) return tensors[i];
  }
  return nullptr;
}

[[gnu::cold, gnu::noinline]] static inline int ReportMissing(Message& error, const char* role,
                                                             const graphcc_tensor& tensor) {
  error.Set({"the pointer to ", role, " '", tensor.name, "' is NULL"});
  return GRAPHCC_NULL_POINTER;
}

[[gnu::always_inline]] inline int CheckPresent(const graphcc_signature& signature,
                                               const void* const* inputs, void* const* outputs,
                                               Message& error) {
  if (const auto* missing = FindMissing(signature.inputs, signature.input_count, inputs)) {
    return ReportMissing(error, "input", *missing);
  }
  if (const auto* missing = FindMissing(signature.outputs, signature.output_count, outputs)) {
    return ReportMissing(error, "output", *missing);
  }
  return GRAPHCC_OK;
}

struct WeightsHeader;
inline constexpr uint64_t kWeightsHeaderBytes = 64;

// Has either the first field, or the other two. It is a constant, so once the functions below are
// inlined, an object that holds its weights needs none of the code for files.
struct WeightSource {
  const char* embedded;
  const WeightsHeader* header;  // The file must start with these very bytes.
  const char* default_path;
};

// The weights of an instance.
struct Weights {
  const void* file;  // Null if they are embedded.
  bool is_mapped;    // By the instance, and not by its user.
};

// These are in weights/. Each int is a graphcc_status. The first function takes the same short time
// for any weights.
int CheckHeader(const WeightsHeader& expected, const void* file, uint64_t bytes);
int OpenWeightsFile(const WeightSource& source, const graphcc_options& options, Weights& weights);
void UnmapWeights(const WeightSource& source, const void* file);

[[gnu::always_inline]] inline const char* DataOf(const WeightSource& source, const void* file) {
  if (source.header == nullptr) return source.embedded;
  return static_cast<const char*>(file) + kWeightsHeaderBytes;
}

// To ignore the weights that a caller gives would be a wrong answer.
[[gnu::always_inline]] inline int CheckLentWeights(const WeightSource& source,
                                                   const graphcc_context& context) {
  if (source.header == nullptr) {
    return context.weights == nullptr ? GRAPHCC_OK : GRAPHCC_FOREIGN_WEIGHTS;
  }
  return CheckHeader(*source.header, context.weights, context.weights_bytes);
}

// CloseWeights follows a success.
[[gnu::always_inline]] inline int OpenWeights(const WeightSource& source,
                                              const graphcc_options& options, Weights& weights) {
  weights = {};
  const bool are_given = options.weights_path != nullptr || options.weights != nullptr;
  if ((options.weights_flags & ~uint64_t{GRAPHCC_SKIP_CHECKSUM}) != 0) {
    return GRAPHCC_UNKNOWN_OPTION;
  }
  if (source.header == nullptr) return are_given ? GRAPHCC_FOREIGN_WEIGHTS : GRAPHCC_OK;
  return OpenWeightsFile(source, options, weights);
}

[[gnu::always_inline]] inline void CloseWeights(const WeightSource& source,
                                                const Weights& weights) {
  if (source.header != nullptr && weights.is_mapped) UnmapWeights(source, weights.file);
}

}  // namespace graphcc::runtime
