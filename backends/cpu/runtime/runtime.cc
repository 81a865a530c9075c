// The functions behind NAME_create, NAME_invoke and the rest, compiled to bitcode and linked into
// every object. Each exported function is one of these with its leading arguments bound to the
// model's constants. Inlining then leaves direct calls, and checks with nothing to look up.
//
// This is freestanding code: it has no system headers, no mutable globals and no constructors.

#include <stddef.h>
#include <stdint.h>

#include "backends/common/abi/types.h"
#include "backends/common/runtime/checks.h"
#include "backends/common/runtime/kernel_host.h"
#include "backends/cpu/runtime/processor.h"
#include "backends/cpu/runtime/requirement.h"
#include "backends/cpu/runtime/system.h"
#include "backends/cpu/runtime/thread_pool.h"

extern "C" void* malloc(size_t bytes);  // NOLINT(readability-identifier-naming)
extern "C" void free(void* memory);     // NOLINT(readability-identifier-naming)

namespace graphcc::cpu {

// An object has a variant of its code for each processor that it was compiled for, the best first.
// This gives the number of the first that can run here, or else kNoVariant.
using ChooseVariant = int32_t (*)();
constexpr int32_t kNoVariant = -1;

using Entry = void (*)(int32_t variant, void* state, const void* const* inputs,
                       void* const* outputs, void* workspace, const void* weights, ThreadPool* pool,
                       runtime::KernelHost* host);

using InitializeState = void (*)(void* state, const void* weights);

// The custom ops' states, the pool, the state, the workspace and the further workers' scratch
// follow in one allocation.
struct Instance {
  runtime::OpState* op_states() { return reinterpret_cast<runtime::OpState*>(this + 1); }

  void* state;
  void* workspace;
  ThreadPool* pool;  // Null for one thread.
  runtime::Weights weights;
  int32_t variant;
  runtime::Message error;
};

namespace {

using runtime::DataOf;
using runtime::FindMissing;
using runtime::kFirstContextSize;
using runtime::kFirstOptionsSize;
using runtime::Read;
using runtime::WeightSource;

// More would only be in each other's way.
constexpr int32_t kMaxWorkers = 512;

bool Suffices(const void* memory, uint64_t bytes, uint64_t needed_bytes, uint64_t alignment) {
  const auto address = reinterpret_cast<uintptr_t>(memory);
  return needed_bytes == 0 || (address != 0 && address % alignment == 0 && bytes >= needed_bytes);
}

bool AreValid(const graphcc_options& options) {
  const bool ends_inside_pool =
      options.parallel_for != nullptr &&
      options.struct_size < offsetof(graphcc_options, pool) + sizeof(void*);
  return options.threads >= -1 && !ends_inside_pool;
}

uint32_t CountWorkers(const graphcc_options& options) {
  const int32_t wanted = options.threads == -1 ? CountCores() : options.threads;
  if (wanted < 1) return 1;
  return wanted < kMaxWorkers ? wanted : kMaxWorkers;
}

char* AlignUp(char* address, uint64_t alignment) {
  return address + (-reinterpret_cast<uintptr_t>(address) % alignment);
}

void CopyMessage(const char* text, char* to, uint64_t bytes) {
  if (to == nullptr || bytes == 0) return;
  for (; *text != '\0' && bytes > 1; --bytes) *to++ = *text++;
  *to = '\0';
}

// `needs` is in order of variant.
[[gnu::noinline]] int32_t FirstSatisfied(const VariantRequirement* needs, int32_t count) {
  uint32_t words[kFeatureWordCount] = {};
  ReadFeatures(words);
  int32_t candidate = 0;
  for (const VariantRequirement* need = needs; need != needs + count; ++need) {
    const auto& [word, mask, minimum] = need->requirement;
    if (need->variant == candidate && (words[word] & mask) < minimum) ++candidate;
  }
  return candidate;
}

}  // namespace

extern "C" {

// What the entry function calls for a parallel kernel.
void GraphccRunPieces(ThreadPool* pool, Work work, void* const* buffers, void* scratch,
                      int64_t pieces) {
  if (pool == nullptr) return work(buffers, scratch, 0, pieces);
  pool->Run(work, buffers, scratch, static_cast<uint32_t>(pieces));
}

[[gnu::always_inline]] int32_t GraphccChooseVariant(const VariantRequirement* needs, int32_t count,
                                                    int32_t variants) {
  const int32_t variant = count == 0 ? 0 : FirstSatisfied(needs, count);
  return variant < variants ? variant : kNoVariant;
}

[[gnu::always_inline]] int32_t GraphccFixedVariant(int32_t variant) { return variant; }

[[gnu::always_inline]] const void* GraphccChooseExecute(ChooseVariant choose,
                                                        const void* const* functions) {
  const int32_t variant = choose();
  return variant == kNoVariant ? nullptr : functions[variant];
}

[[gnu::always_inline]] int GraphccExecute(const graphcc_signature* signature, Entry entry,
                                          const WeightSource* source, uint64_t workspace_bytes,
                                          uint64_t state_bytes, uint64_t alignment,
                                          int32_t calls_kernels, ChooseVariant choose,
                                          const graphcc_context* given, const void* const* inputs,
                                          void* const* outputs) {
  graphcc_context context;
  if (int status = Read(given, kFirstContextSize, context)) return status;
  if (!Suffices(context.workspace, context.workspace_bytes, workspace_bytes, alignment)) {
    return GRAPHCC_BAD_WORKSPACE;
  }
  if (!Suffices(context.state, context.state_bytes, state_bytes, alignment))
    return GRAPHCC_BAD_STATE;
  if (int status = runtime::CheckLentWeights(*source, context)) return status;
  if (FindMissing(signature->inputs, signature->input_count, inputs) != nullptr ||
      FindMissing(signature->outputs, signature->output_count, outputs) != nullptr) {
    return GRAPHCC_NULL_POINTER;
  }
  const int32_t variant = choose();
  if (variant == kNoVariant) return GRAPHCC_UNSUPPORTED_CPU;
  runtime::Message error;
  runtime::KernelHost host = {
      .has_failed = 0, .error = &error, .states = nullptr, .stream = nullptr};
  entry(variant, context.state, inputs, outputs, context.workspace,
        DataOf(*source, context.weights), /*pool=*/nullptr, calls_kernels != 0 ? &host : nullptr);
  if (calls_kernels == 0 || host.has_failed == 0) return GRAPHCC_OK;
  CopyMessage(error.text, context.error, context.error_bytes);
  return GRAPHCC_KERNEL_FAILED;
}

[[gnu::always_inline]] int GraphccInitializeState(InitializeState initialize,
                                                  const WeightSource* source, uint64_t state_bytes,
                                                  uint64_t alignment,
                                                  const graphcc_context* given) {
  graphcc_context context;
  if (int status = Read(given, kFirstContextSize, context)) return status;
  if (!Suffices(context.state, context.state_bytes, state_bytes, alignment))
    return GRAPHCC_BAD_STATE;
  if (int status = runtime::CheckLentWeights(*source, context)) return status;
  initialize(context.state, DataOf(*source, context.weights));
  return GRAPHCC_OK;
}

// `is_parallel` is a constant, so a model that has no use for threads gets none of their code.
[[gnu::always_inline]] int GraphccCreate(uint64_t workspace_bytes, uint64_t scratch_bytes,
                                         uint64_t state_bytes, uint64_t op_states,
                                         InitializeState initialize, const WeightSource* source,
                                         int32_t is_parallel, ChooseVariant choose,
                                         const graphcc_options* given, Instance** created) {
  if (created == nullptr) return GRAPHCC_NULL_POINTER;
  *created = nullptr;
  graphcc_options options;
  if (int status = Read(given, kFirstOptionsSize, options)) return status;
  if (!AreValid(options)) return GRAPHCC_INVALID_OPTION;
  const int32_t variant = choose();
  if (variant == kNoVariant) return GRAPHCC_UNSUPPORTED_CPU;
  runtime::Weights weights;
  if (int status = runtime::OpenWeights(*source, options, weights)) return status;

  const uint32_t workers = is_parallel != 0 ? CountWorkers(options) : 1;
  const size_t pool_bytes = workers > 1 ? ThreadPool::BytesFor(workers) : 0;
  auto* instance = static_cast<Instance*>(
      malloc(sizeof(Instance) + op_states * sizeof(runtime::OpState) + kLineBytes + pool_bytes +
             state_bytes + workspace_bytes + (workers - 1) * scratch_bytes));
  if (instance == nullptr) {
    runtime::CloseWeights(*source, weights);
    return GRAPHCC_OUT_OF_MEMORY;
  }
  for (uint64_t i = 0; i < op_states; ++i) instance->op_states()[i] = {};
  char* rest = AlignUp(reinterpret_cast<char*>(instance->op_states() + op_states), kLineBytes);
  instance->state = rest + pool_bytes;
  instance->workspace = rest + pool_bytes + state_bytes;
  instance->pool = workers > 1 ? reinterpret_cast<ThreadPool*>(rest) : nullptr;
  instance->weights = weights;
  instance->variant = variant;
  instance->error.Clear();
  initialize(instance->state, DataOf(*source, weights.file));
  if (workers > 1) instance->pool->Start(workers, scratch_bytes, options);
  *created = instance;
  return GRAPHCC_OK;
}

[[gnu::always_inline]] int GraphccInvoke(const graphcc_signature* signature, Entry entry,
                                         const WeightSource* source, int32_t calls_kernels,
                                         Instance* instance, const void* const* inputs,
                                         void* const* outputs) {
  if (instance == nullptr) return GRAPHCC_NULL_POINTER;
  if (int status = runtime::CheckPresent(*signature, inputs, outputs, instance->error))
    return status;
  instance->error.Clear();
  runtime::KernelHost host = {.has_failed = 0,
                              .error = &instance->error,
                              .states = instance->op_states(),
                              .stream = nullptr};
  entry(instance->variant, instance->state, inputs, outputs, instance->workspace,
        DataOf(*source, instance->weights.file), instance->pool,
        calls_kernels != 0 ? &host : nullptr);
  return calls_kernels != 0 && host.has_failed != 0 ? GRAPHCC_KERNEL_FAILED : GRAPHCC_OK;
}

[[gnu::always_inline]] int GraphccReset(InitializeState initialize, const WeightSource* source,
                                        uint64_t op_states, Instance* instance) {
  if (instance == nullptr) return GRAPHCC_NULL_POINTER;
  runtime::FreeOpStates(instance->op_states(), op_states);
  instance->error.Clear();
  initialize(instance->state, DataOf(*source, instance->weights.file));
  return GRAPHCC_OK;
}

[[gnu::always_inline]] const char* GraphccError(const Instance* instance) {
  return instance == nullptr ? runtime::kNullInstance : instance->error.text;
}

[[gnu::always_inline]] void GraphccDestroy(const WeightSource* source, int32_t is_parallel,
                                           uint64_t op_states, Instance* instance) {
  if (instance == nullptr) return;
  runtime::FreeOpStates(instance->op_states(), op_states);
  if (is_parallel != 0 && instance->pool != nullptr) instance->pool->Stop();
  runtime::CloseWeights(*source, instance->weights);
  free(instance);
}

}  // extern "C"

}  // namespace graphcc::cpu
