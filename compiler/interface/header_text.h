// The fixed parts of a generated header. $ stands for the model's name, and @ for the prefix of an
// entry's names.

#pragma once

#include "llvm/ADT/StringRef.h"

namespace graphcc {

inline constexpr llvm::StringLiteral kOpening = R"(
#ifndef GRAPHCC_MODEL_$_H
#define GRAPHCC_MODEL_$_H

#ifdef __cplusplus
extern "C" {
#endif
)";

inline constexpr llvm::StringLiteral kCpuBuffers =
    "/* Buffers are dense and row-major, and need only their element's alignment. */\n";

inline constexpr llvm::StringLiteral kGpuBuffers =
    "/* Buffers are dense and row-major, in device memory, at multiples of 16. The arrays and "
    "structs\n"
    "   of pointers to them are in host memory. */\n";

inline constexpr llvm::StringLiteral kCpuInstance = R"(
/* An instance owns a workspace and any threads, and serves one call at a time. `options` may be
   NULL. */)";

inline constexpr llvm::StringLiteral kGpuInstance = R"(
/* An instance owns a workspace, and serves one call at a time, from any thread. It belongs to the
   CUDA context that is current at $_create, or else to device 0's primary one, and shares its
   weights with the other instances there. `options` may be NULL. A GPU needs the driver, so there
   is no $_execute. */)";

inline constexpr llvm::StringLiteral kInstanceFunctions = R"(
typedef struct $_instance $_instance;
int $_create(const graphcc_options* options, $_instance** instance);
void $_destroy($_instance* instance);

/* Why the instance's last call failed, or "". The text lasts until its next call. */
const char* $_error(const $_instance* instance);
)";

inline constexpr llvm::StringLiteral kInvokeFunctions = R"(
/* Run the model, with its buffers given by name or in the order of their indices. */
int @_run($_instance* instance, const @_inputs* inputs, const @_outputs* outputs);
int @_invoke($_instance* instance, const void* const* inputs, void* const* outputs);
)";

inline constexpr llvm::StringLiteral kCheckWeightsFunction = R"(
/* Checks every byte of the file in memory. A call with a context checks only its header and size. */
int $_check_weights(const void* weights, uint64_t bytes);
)";

inline constexpr llvm::StringLiteral kMapWeightsFunctions = R"(
/* Maps and checks the file once, for any number of instances and contexts. A NULL path is
   $_WEIGHTS_FILE. Without these, each instance maps and checks it itself. */
int $_map_weights(const char* path, const void** weights);
void $_unmap_weights(const void* weights);
)";

inline constexpr llvm::StringLiteral kFirstEntry = R"(
/* These names, without an entry's, stand for the first entry. */
)";

inline constexpr llvm::StringLiteral kStateFunction = R"(
/* Gives the memory at `context->state` the model's initial state. Do this before the first call of
   $_execute, which reads and updates that memory. Its bytes may be saved and copied. */
int $_initialize_state(const graphcc_context* context);
)";

inline constexpr llvm::StringLiteral kResetFunction = R"(
/* Each instance has its own state. This puts it back to what $_create made it. */
int $_reset($_instance* instance);
)";

inline constexpr llvm::StringLiteral kStreamFunctions = R"(
/* A call puts its work on the instance's stream, and may return before that is done. This waits
   for the stream, and reports what has failed meanwhile. */
int $_synchronize($_instance* instance);

/* Later calls use `stream`, a cudaStream_t or a CUstream, and follow those made so far. The old
   stream must still exist. NULL is the default stream. */
int $_set_stream($_instance* instance, void* stream);
)";

inline constexpr llvm::StringLiteral kExecuteFunctions = R"(
/* Runs the model in the caller's workspace. It needs no instance, and is reentrant. */
int @_execute(const graphcc_context* context, const void* const* inputs, void* const* outputs);

/* The version of @_execute that suits this processor, or NULL if there is none. Asking takes some
   microseconds. @_execute asks on every call if it has several versions, and otherwise never. */
typedef int (*@_execute_function)(const graphcc_context*, const void* const*, void* const*);
@_execute_function @_choose_execute(void);
)";

inline constexpr llvm::StringLiteral kNoExecute = R"(
/* A custom op keeps state, which only an instance can own, so there is no $_execute. */
)";

inline constexpr llvm::StringLiteral kClosing = R"(
/* What a graphcc_status means. Each function that returns an int returns one; zero is success. */
const char* $_status_message(int status);

/* Describes the model to a generic loader. */
const graphcc_model_table* $_model(void);

#ifdef __cplusplus
}
#endif

#endif /* GRAPHCC_MODEL_$_H */
)";

}  // namespace graphcc
