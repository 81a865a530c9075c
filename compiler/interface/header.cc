#include "compiler/interface/header.h"

#include <vector>

#include "backends/common/program.h"
#include "compiler/element_types.h"
#include "compiler/interface/names.h"
#include "hlo/ir/types.h"
#include "hlo/literal/literal.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

namespace graphcc {
namespace {

constexpr uint8_t kSharedTypes[] = {
#include "compiler/interface/shared_types.inc"
};

// In these templates, $ stands for the model's name.

constexpr llvm::StringLiteral kOpening = R"(
#ifndef GRAPHCC_MODEL_$_H
#define GRAPHCC_MODEL_$_H

#ifdef __cplusplus
extern "C" {
#endif
)";

constexpr llvm::StringLiteral kCpuBuffers =
    "/* Buffers are dense and row-major, and need only their element's alignment. */\n";

constexpr llvm::StringLiteral kGpuBuffers =
    "/* Buffers are dense and row-major, in device memory, at multiples of 16. The arrays and "
    "structs\n"
    "   of pointers to them are in host memory. */\n";

constexpr llvm::StringLiteral kCpuInstance = R"(
/* An instance owns a workspace and any threads, and serves one call at a time. `options` may be
   NULL. */)";

constexpr llvm::StringLiteral kGpuInstance = R"(
/* An instance owns a workspace, and serves one call at a time, from any thread. It belongs to the
   CUDA context that is current at $_create, or else to device 0's primary one, and shares its
   weights with the other instances there. `options` may be NULL. A GPU needs the driver, so there
   is no $_execute. */)";

constexpr llvm::StringLiteral kInstanceFunctions = R"(
typedef struct $_instance $_instance;
int $_create(const graphcc_options* options, $_instance** instance);
void $_destroy($_instance* instance);

/* Run the model, with its buffers given by name or in the order of their indices. */
int $_run($_instance* instance, const $_inputs* inputs, const $_outputs* outputs);
int $_invoke($_instance* instance, const void* const* inputs, void* const* outputs);

/* Why the instance's last call failed, or "". The text lasts until its next call. */
const char* $_error(const $_instance* instance);
)";

constexpr llvm::StringLiteral kStateFunction = R"(
/* Gives the memory at `context->state` the model's initial state. Do this before the first call of
   $_execute, which reads and updates that memory. Its bytes may be saved and copied. */
int $_initialize_state(const graphcc_context* context);
)";

constexpr llvm::StringLiteral kResetFunction = R"(
/* Each instance has its own state. This puts it back to what $_create made it. */
int $_reset($_instance* instance);
)";

constexpr llvm::StringLiteral kStreamFunctions = R"(
/* A call puts its work on the instance's stream, and may return before that is done. This waits
   for the stream, and reports what has failed meanwhile. */
int $_synchronize($_instance* instance);

/* Later calls use `stream`, a cudaStream_t or a CUstream, and follow those made so far. The old
   stream must still exist. NULL is the default stream. */
int $_set_stream($_instance* instance, void* stream);
)";

constexpr llvm::StringLiteral kExecuteFunctions = R"(
/* Runs the model in the caller's workspace. It needs no instance, and is reentrant. */
int $_execute(const graphcc_context* context, const void* const* inputs, void* const* outputs);

/* The version of $_execute that suits this processor, or NULL if there is none. Asking takes some
   microseconds. $_execute asks on every call if it has several versions, and otherwise never. */
typedef int (*$_execute_function)(const graphcc_context*, const void* const*, void* const*);
$_execute_function $_choose_execute(void);
)";

constexpr llvm::StringLiteral kClosing = R"(
/* What a graphcc_status means. Each function that returns an int returns one; zero is success. */
const char* $_status_message(int status);

/* Describes the model to a generic loader. */
const graphcc_model_table* $_model(void);

#ifdef __cplusplus
}
#endif

#endif /* GRAPHCC_MODEL_$_H */
)";

// A name must not be able to end its comment, open another, or form a trigraph.
std::string InComment(llvm::StringRef name) {
  std::string text;
  for (char c : name) {
    char last = text.empty() ? ' ' : text.back();
    if ((last == '*' && c == '/') || (last == '/' && c == '*') || (last == '?' && c == '?')) {
      text += ' ';
    }
    text += c;
  }
  return text;
}

// The inputs or the outputs.
struct Side {
  llvm::StringRef word;
  llvm::StringRef qualifier;
  llvm::ArrayRef<Port> ports;
  std::vector<std::string> identifiers;
};

class HeaderWriter {
 public:
  HeaderWriter(const Interface& interface, llvm::raw_ostream& out)
      : interface_(interface),
        out_(out),
        inputs_{"input", "const ", interface.signature.inputs,
                Identifiers(interface.signature.inputs, "arg")},
        outputs_{"output", "", interface.signature.outputs,
                 Identifiers(interface.signature.outputs, "result")} {}

  void Write() {
    out_ << "/* The interface of the model " << interface_.name << ", compiled for "
         << InComment(interface_.target) << ".\n   Generated by graphcc. Do not edit. */\n\n";
    WriteSharedTypes();
    Expand(kOpening);
    WriteConstants(inputs_, outputs_);
    WriteConstants(outputs_, inputs_);
    WriteMemory();
    if (interface_.has_instances) {
      WriteStruct(inputs_);
      WriteStruct(outputs_);
      Expand(IsGpu() ? kGpuInstance : kCpuInstance);
      Expand(kInstanceFunctions);
    }
    if (interface_.state.bytes > 0) WriteState();
    Expand(IsGpu() ? kStreamFunctions : kExecuteFunctions);
    Expand(kClosing);
  }

 private:
  bool IsGpu() const { return interface_.backend == Backend::kCuda; }

  void Expand(llvm::StringRef text) { out_ << llvm::join(llvm::split(text, '$'), interface_.name); }

  void Define(const llvm::Twine& macro, int64_t value) {
    out_ << "#define " << interface_.name << "_" << macro << " " << value << "\n";
  }

  void WriteSharedTypes() {
    llvm::StringRef text = llvm::toStringRef(llvm::ArrayRef(kSharedTypes)).rtrim();
    for (llvm::StringRef paragraph : llvm::split(text, "\n\n")) {
      if (!paragraph.starts_with("/* NOLINT")) out_ << paragraph << "\n\n";
    }
    Expand(IsGpu() ? kGpuBuffers : kCpuBuffers);
  }

  // The kind of constant comes before the tensor's name, so that no two macros can be spelt alike.
  void WriteConstants(const Side& side, const Side& other) {
    std::string upper = side.word.upper();
    out_ << "\n";
    Define(upper + "_COUNT", side.ports.size());
    for (auto [i, port] : llvm::enumerate(side.ports)) {
      out_ << "\n/* " << InComment(port.name) << ": " << hlo::FormatType(port.type) << ".";
      if (&side == &inputs_ && !interface_.input_is_read[i]) out_ << " Unused: it may be NULL.";
      if (port.paired_with) {
        out_ << " May share its buffer with " << other.word << " "
             << other.identifiers[*port.paired_with] << ".";
      }
      out_ << " */\n";
      auto define = [&](const llvm::Twine& kind, int64_t value) {
        Define(llvm::Twine(upper) + "_" + kind + "_" + side.identifiers[i], value);
      };
      define("INDEX", i);
      define("RANK", port.type.getRank());
      for (auto [dimension, size] : llvm::enumerate(port.type.getShape())) {
        define("DIM" + llvm::Twine(dimension), size);
      }
      define("ELEMENTS", port.type.getNumElements());
      define("BYTES", hlo::ByteSize(port.type));
      if (port.paired_with) define("PAIR", *port.paired_with);
    }
  }

  void WriteMemory() {
    if (IsGpu()) {
      out_
          << "\n/* Device memory: for each instance, and for each context that has instances. */\n";
      Define("WORKSPACE_BYTES", interface_.workspace_bytes);
      return Define("WEIGHT_BYTES", interface_.weight_bytes);
    }
    out_ << "\n/* The workspace that one call needs, and the most stack that it uses. */\n";
    Define("WORKSPACE_BYTES", interface_.workspace_bytes);
    Define("WORKSPACE_ALIGNMENT", codegen::kBufferAlignment);
    Define("STACK_BYTES", interface_.stack_bytes);
  }

  void WriteState() {
    out_ << "\n/* The model has state: variables that keep their values from call to call. */\n";
    Define("STATE_BYTES", interface_.state.bytes);
    Define("STATE_ALIGNMENT", codegen::kBufferAlignment);
    if (!IsGpu()) Expand(kStateFunction);
    if (interface_.has_instances) Expand(kResetFunction);
  }

  void WriteStruct(const Side& side) {
    std::string type = interface_.name + "_" + side.word.str() + "s";
    out_ << "\ntypedef struct " << type << " {\n";
    for (auto [port, identifier] : llvm::zip_equal(side.ports, side.identifiers)) {
      out_ << "  " << side.qualifier << ExternalTypeOf(port.type.getElementType()).c_type << "* "
           << identifier << "; /* " << hlo::FormatType(port.type) << " */\n";
    }
    if (side.ports.empty()) out_ << "  void* none; /* C has no empty structs. */\n";
    out_ << "} " << type << ";\n";
  }

  const Interface& interface_;
  llvm::raw_ostream& out_;
  Side inputs_;
  Side outputs_;
};

}  // namespace

std::string GenerateHeader(const Interface& interface) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  HeaderWriter(interface, stream).Write();
  return text;
}

}  // namespace graphcc
