#include "tests/random_graphs/check.h"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstring>
#include <deque>
#include <utility>

#include "backends/common/abi/types.h"
#include "backends/common/llvm/loaded_object.h"
#include "backends/common/llvm/target_machine.h"
#include "compiler/compile.h"
#include "hlo/evaluator/evaluator.h"
#include "hlo/ir/types.h"
#include "mlir/IR/Verifier.h"
#include "tests/random_graphs/compare.h"
#include "tests/random_graphs/device_calls.h"
#include "tests/random_graphs/guarded_buffer.h"

namespace graphcc::random_graphs {
namespace {

using hlo::Literal;

// Only there to end an endless loop.
constexpr rlim_t kMaxSeconds = 30;

// One way for a caller to lay out its memory.
struct Layout {
  const char* description;
  Placement placement;
  char poison;
  unsigned shared_pairs;  // Bit `i % 2` says whether output `i` takes its donor's buffer.
  int32_t threads = 0;    // Of an instance. Without one, the workspace is guarded too.
};

constexpr Layout kLayouts[] = {
    {"separate buffers that end at a guard", Placement::kBeforeGuard, '\xFF', 0b00},
    {"shared pairs that start at a guard", Placement::kAfterGuard, '\x5A', 0b11},
    {"misaligned buffers, with even outputs shared", Placement::kBarelyAligned, '\x00', 0b01},
    {"misaligned buffers, with odd outputs shared", Placement::kBarelyAligned, '\x81', 0b10},
    {"separate buffers and two threads", Placement::kAfterGuard, '\xFF', 0b00, 2},
    {"shared pairs and five threads", Placement::kBeforeGuard, '\x5A', 0b11, 5},
};

// The memory for one call, and the call.
class Call {
 public:
  Call(const graphcc_model_table& table, const Layout& layout)
      : table_(table), entry_(*table.entries[0]), layout_(layout) {}

  llvm::Error Run(llvm::ArrayRef<Literal> inputs, llvm::ArrayRef<Literal> expected) {
    for (auto [i, input] : llvm::enumerate(inputs)) AddInput(*entry_.signature->inputs[i], input);
    for (auto [i, output] : llvm::enumerate(expected)) {
      const int donor = entry_.signature->outputs[i]->paired_with;
      outputs_.push_back(donor >= 0 && IsShared(i) ? inputs_[donor]
                                                   : AllocateLike(output).bytes().data());
    }
    if (const int status = layout_.threads == 0 ? Execute() : Invoke()) {
      return Failure("the call returned status {0}", status);
    }
    if (!llvm::all_of(buffers_, std::mem_fn(&GuardedBuffer::SlackIsIntact))) {
      return Failure("the call wrote outside a buffer");
    }
    for (auto [i, output] : llvm::enumerate(expected)) {
      const llvm::ArrayRef bytes(static_cast<const char*>(outputs_[i]), output.bytes().size());
      if (llvm::Error error = Compare(i, {output.type(), bytes, nullptr}, output)) return error;
    }
    return llvm::Error::success();
  }

 private:
  int Execute() {
    const graphcc_context context = {
        .struct_size = sizeof(graphcc_context),
        .workspace = Allocate(entry_.workspace_bytes, entry_.workspace_alignment).bytes().data(),
        .workspace_bytes = entry_.workspace_bytes};
    return entry_.execute(&context, inputs_.data(), outputs_.data());
  }

  // The calls are too short for a thread to be sure of taking part. So five workers take turns on
  // this one, from the last: the first takes its own share, and then the others' from the back.
  int Invoke() {
    graphcc_options options = {.struct_size = sizeof(options), .threads = layout_.threads};
    if (layout_.threads > 2) {
      options.parallel_for = [](void*, int32_t count, void (*work)(void*, int32_t),
                                void* argument) {
        while (count > 0) work(argument, --count);
      };
    }
    void* instance = nullptr;
    if (const int status = table_.create(&options, &instance)) return status;
    const int status = entry_.invoke(instance, inputs_.data(), outputs_.data());
    table_.destroy(instance);
    return status;
  }

  bool IsShared(size_t output) const { return (layout_.shared_pairs >> output % 2 & 1) != 0; }

  GuardedBuffer& Allocate(size_t size, size_t alignment) {
    return buffers_.emplace_back(size, alignment, layout_.placement, layout_.poison);
  }
  GuardedBuffer& AllocateLike(const Literal& value) {
    return Allocate(value.bytes().size(),
                    hlo::ElementBytes(hlo::ComponentType(value.element_type())));
  }

  void AddInput(const graphcc_tensor& port, const Literal& value) {
    const bool is_shared = port.paired_with >= 0 && IsShared(port.paired_with);
    if (port.may_be_null && !is_shared) return inputs_.push_back(nullptr);
    GuardedBuffer& buffer = AllocateLike(value);
    llvm::copy(value.bytes(), buffer.bytes().data());
    if (!is_shared) buffer.MakeReadOnly();
    inputs_.push_back(buffer.bytes().data());
  }

  const graphcc_model_table& table_;
  const graphcc_entry& entry_;
  const Layout& layout_;
  std::deque<GuardedBuffer> buffers_;
  std::vector<void*> inputs_;
  std::vector<void*> outputs_;
};

Model ModelOf(const Graph& graph) {
  Model model = {.module = graph.module.get().clone()};
  mlir::func::FuncOp main = model.MainFunction();
  mlir::Builder builder(main);
  for (unsigned i = 0; i < main.getNumArguments(); ++i) {
    main.setArgAttr(i, kNameAttribute, builder.getStringAttr("arg" + llvm::Twine(i)));
  }
  for (unsigned i = 0; i < main.getNumResults(); ++i) {
    main.setResultAttr(i, kNameAttribute, builder.getStringAttr("result" + llvm::Twine(i)));
  }
  return model;
}

llvm::Error CompileAndCompare(const Graph& graph, const Target& target) {
  if (failed(mlir::verify(graph.module.get()))) return Failure("the generator made invalid IR");
  const auto expected = hlo::Evaluate(graph.Main(), graph.inputs);
  if (failed(expected)) return Failure("the interpreter failed");

  auto compilation = Compile(ModelOf(graph), target.machine,
                             {.shares_weights = graph.Main().getNumResults() % 2 == 0,
                              .verify = true,
                              .unroll = graph.unroll,
                              .cache_divisor = graph.inputs.size() % 2 == 0 ? 1 : 128,
                              .all_parallel = true,
                              .backend = target.backend});
  if (failed(compilation)) return Failure("the compiler failed");
  if (llvm::errorToBool(codegen::CheckRunsOnHost(*target.machine))) return llvm::Error::success();
  auto object = codegen::LoadedObject::Load(std::move(compilation->file));
  if (!object) return object.takeError();
  llvm::Expected<void*> get_table = object->Find(compilation->interface.name + "_model");
  if (!get_table) return get_table.takeError();
  const graphcc_model_table* table =
      reinterpret_cast<const graphcc_model_table* (*)()>(*get_table)();

  if (target.backend == Backend::kCuda) return CallOnDevice(*table, graph.inputs, *expected);
  for (const Layout& layout : kLayouts) {
    if (llvm::Error error = Call(*table, layout).Run(graph.inputs, *expected)) {
      return Failure("with {0}: {1}", layout.description, llvm::toString(std::move(error)));
    }
  }
  return llvm::Error::success();
}

[[noreturn]] void RunChild(const Graph& graph, const Target& target, bool quiet) {
  const rlimit time = {kMaxSeconds, kMaxSeconds + 1};
  const rlimit no_core = {0, 0};
  setrlimit(RLIMIT_CPU, &time);
  setrlimit(RLIMIT_CORE, &no_core);
  if (quiet) std::freopen("/dev/null", "w", stderr);
  llvm::Error error = CompileAndCompare(graph, target);
  if (!error) _exit(0);
  llvm::errs() << llvm::toString(std::move(error)) << "\n";
  _exit(1);
}

double Seconds(timeval time) { return time.tv_sec + time.tv_usec * 1e-6; }

}  // namespace

Verdict Check(const Graph& graph, const Target& target, bool quiet) {
  const pid_t child = fork();
  if (child == 0) RunChild(graph, target, quiet);
  int status = 0;
  rusage usage = {};
  if (child < 0 || wait4(child, &status, 0, &usage) != child) {
    llvm::reportFatalInternalError("cannot run a child process");
  }
  if (WIFSIGNALED(status) && !quiet) llvm::errs() << strsignal(WTERMSIG(status)) << "\n";
  return {.passed = status == 0, .seconds = Seconds(usage.ru_utime) + Seconds(usage.ru_stime)};
}

}  // namespace graphcc::random_graphs
