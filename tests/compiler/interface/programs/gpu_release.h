/* The shared types as the release that added GPUs has them. This file never changes. */

/* Types that all models share. Structs and enums only ever grow at the end, and `struct_size`
   says how much of a struct is there, so headers and objects of different releases can be mixed. */
#ifndef GRAPHCC_TYPES_V1
#define GRAPHCC_TYPES_V1
#define GRAPHCC_TYPES_V1_1
#define GRAPHCC_TYPES_V1_2
#define GRAPHCC_TYPES_V1_3

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* NOLINTBEGIN: this is C. */

typedef enum graphcc_status {
  GRAPHCC_OK = 0,
  GRAPHCC_NULL_POINTER = 1,   /* A pointer that the call needs is NULL. */
  GRAPHCC_INVALID_OPTION = 2, /* A struct_size or an option is out of range. */
  GRAPHCC_UNKNOWN_OPTION = 3, /* A field that is newer than the object is not zero. */
  GRAPHCC_BAD_WORKSPACE = 4,  /* The workspace is missing, too small or misaligned. */
  GRAPHCC_OUT_OF_MEMORY = 5,
  GRAPHCC_UNSUPPORTED_CPU = 6, /* The processor lacks instructions that the object needs. */
  GRAPHCC_BAD_STATE = 7,       /* The model's state is missing, too small or misaligned. */
  GRAPHCC_NO_DRIVER = 8,       /* The CUDA driver is missing, or too old. */
  GRAPHCC_NO_DEVICE = 9,
  GRAPHCC_UNSUPPORTED_GPU = 10,
  GRAPHCC_LAUNCH_FAILED = 11,      /* The GPU did not take the work, or failed while doing it. */
  GRAPHCC_MISALIGNED_POINTER = 12, /* A device pointer is not a multiple of 16. */
  GRAPHCC_CANNOT_CAPTURE = 13,     /* The call must wait for a stream that is being captured. */
  GRAPHCC_DRIVER_ERROR = 14        /* Any other failure of the CUDA driver. */
} graphcc_status;

/* Calls work(argument, i) once for each i below count, on any threads and in any order, and
   returns when all those calls have returned. They never wait for each other. */
typedef void (*graphcc_parallel_for)(void* pool, int32_t count,
                                     void (*work)(void* argument, int32_t i), void* argument);

/* Zero is every field's default. */
typedef struct graphcc_options {
  uint32_t struct_size;              /* sizeof(graphcc_options) */
  int32_t threads;                   /* 0 or 1: the calling thread alone; -1: one per core. */
  graphcc_parallel_for parallel_for; /* If set, the instance starts no threads of its own. */
  void* pool;                        /* For parallel_for. */
  void* stream;                      /* For a GPU: a cudaStream_t or a CUstream. */
} graphcc_options;

/* Names that have the fields up to `pool` and up to `stream`, whichever header came first. */
typedef graphcc_options graphcc_options_v1_1;
typedef graphcc_options graphcc_options_v1_3;

/* The memory that the caller lends to one call of NAME_execute. */
typedef struct graphcc_context {
  uint32_t struct_size; /* sizeof(graphcc_context) */
  void* workspace;      /* Needs no initial contents, and holds nothing between calls. */
  uint64_t workspace_bytes;
  void* state; /* What the model keeps from call to call, if it has NAME_STATE_BYTES. */
  uint64_t state_bytes;
} graphcc_context;

/* The name that has all the fields above, whichever release's header came first. */
typedef graphcc_context graphcc_context_v1_2;

typedef enum graphcc_type {
  GRAPHCC_BOOL = 1,
  GRAPHCC_I4 = 2,
  GRAPHCC_I8 = 3,
  GRAPHCC_I16 = 4,
  GRAPHCC_I32 = 5,
  GRAPHCC_I64 = 6,
  GRAPHCC_U4 = 7,
  GRAPHCC_U8 = 8,
  GRAPHCC_U16 = 9,
  GRAPHCC_U32 = 10,
  GRAPHCC_U64 = 11,
  GRAPHCC_F16 = 12,
  GRAPHCC_BF16 = 13,
  GRAPHCC_F32 = 14,
  GRAPHCC_F64 = 15,
  GRAPHCC_COMPLEX64 = 16,
  GRAPHCC_COMPLEX128 = 17,
  GRAPHCC_F8E3M4 = 18,
  GRAPHCC_F8E4M3 = 19,
  GRAPHCC_F8E4M3FN = 20,
  GRAPHCC_F8E4M3FNUZ = 21,
  GRAPHCC_F8E4M3B11FNUZ = 22,
  GRAPHCC_F8E5M2 = 23,
  GRAPHCC_F8E5M2FNUZ = 24,
  GRAPHCC_F8E8M0FNU = 25
} graphcc_type;

typedef struct graphcc_tensor {
  uint32_t struct_size;
  int32_t type;     /* A graphcc_type. */
  const char* name; /* As the model spells it, in UTF-8. */
  const int64_t* dimensions;
  uint64_t bytes;
  int32_t rank;
  int32_t may_be_null; /* It has no elements, or is an input that the model does not read. */
  int32_t paired_with; /* The output or input that may share this one's buffer, or -1. */
} graphcc_tensor;

typedef struct graphcc_signature {
  uint32_t struct_size;
  int32_t input_count;
  int32_t output_count;
  const graphcc_tensor* const* inputs;
  const graphcc_tensor* const* outputs;
} graphcc_signature;

/* One function of a model. For a GPU, `execute` is NULL. */
typedef struct graphcc_entry {
  uint32_t struct_size;
  uint32_t workspace_alignment;
  uint64_t workspace_bytes;
  const char* name;
  const graphcc_signature* signature;
  int (*execute)(const graphcc_context* context, const void* const* inputs, void* const* outputs);
  int (*invoke)(void* instance, const void* const* inputs, void* const* outputs);
} graphcc_entry;

/* What NAME_model() returns. Without a runtime, the functions that need an instance are NULL. */
typedef struct graphcc_model_table {
  uint32_t struct_size;
  uint32_t version; /* 1, like the guard around these types. */
  const char* name;
  int32_t entry_count;
  const graphcc_entry* const* entries;
  const char* (*status_message)(int status);
  int (*create)(const graphcc_options* options, void** instance);
  void (*destroy)(void* instance);
  const char* (*error)(const void* instance);
  uint64_t state_bytes; /* For a model without state, this and the next three are zero. */
  uint32_t state_alignment;
  int (*initialize_state)(const graphcc_context* context);
  int (*reset)(void* instance);
  int (*set_stream)(void* instance, void* stream); /* These two are NULL for a CPU. */
  int (*synchronize)(void* instance);
} graphcc_model_table;

/* NOLINTEND */

#ifdef __cplusplus
}
#endif

#endif /* GRAPHCC_TYPES_V1 */

/* If an older header came first, these are what it lacked. Cast a pointer to pass a struct. */
#ifndef GRAPHCC_TYPES_V1_1
#define GRAPHCC_TYPES_V1_1

#define GRAPHCC_UNSUPPORTED_CPU ((graphcc_status)6)

typedef void (*graphcc_parallel_for)(void* pool, int32_t count,
                                     void (*work)(void* argument, int32_t i), void* argument);

typedef struct graphcc_options_v1_1 {
  uint32_t struct_size;
  int32_t threads;
  graphcc_parallel_for parallel_for;
  void* pool;
} graphcc_options_v1_1;

#endif /* GRAPHCC_TYPES_V1_1 */

#ifndef GRAPHCC_TYPES_V1_2
#define GRAPHCC_TYPES_V1_2

#define GRAPHCC_BAD_STATE ((graphcc_status)7)

typedef struct graphcc_context_v1_2 {
  uint32_t struct_size;
  void* workspace;
  uint64_t workspace_bytes;
  void* state;
  uint64_t state_bytes;
} graphcc_context_v1_2;

#endif /* GRAPHCC_TYPES_V1_2 */

#ifndef GRAPHCC_TYPES_V1_3
#define GRAPHCC_TYPES_V1_3

#define GRAPHCC_NO_DRIVER ((graphcc_status)8)
#define GRAPHCC_NO_DEVICE ((graphcc_status)9)
#define GRAPHCC_UNSUPPORTED_GPU ((graphcc_status)10)
#define GRAPHCC_LAUNCH_FAILED ((graphcc_status)11)
#define GRAPHCC_MISALIGNED_POINTER ((graphcc_status)12)
#define GRAPHCC_CANNOT_CAPTURE ((graphcc_status)13)
#define GRAPHCC_DRIVER_ERROR ((graphcc_status)14)

typedef struct graphcc_options_v1_3 {
  uint32_t struct_size;
  int32_t threads;
  graphcc_parallel_for parallel_for;
  void* pool;
  void* stream;
} graphcc_options_v1_3;

#endif /* GRAPHCC_TYPES_V1_3 */
