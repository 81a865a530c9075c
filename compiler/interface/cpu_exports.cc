#include "compiler/interface/cpu_exports.h"

#include <vector>

#include "backends/common/program.h"
#include "compiler/interface/exporter.h"
#include "compiler/interface/kernel_callers.h"
#include "compiler/interface/state.h"
#include "llvm/IR/IRBuilder.h"

namespace graphcc {
namespace {

using llvm::Constant;

class CpuExporter : Exporter {
 public:
  CpuExporter(llvm::Module& module, const Interface& interface,
              llvm::ArrayRef<CompiledVariant> variants)
      : Exporter(module, interface), variants_(variants) {}

  void ExportAll() {
    DefineKernelCallers(module_, interface_);
    Constant* workspace = builder_.getInt64(interface_.workspace_bytes);
    Constant* state = builder_.getInt64(interface_.state.bytes);
    Constant* initialize = StateInitializer();
    Constant* alignment = builder_.getInt64(codegen::kBufferAlignment);
    Constant* is_parallel = builder_.getInt32(interface_.is_parallel);
    Constant* op_states = builder_.getInt64(interface_.op_states);
    Constant* choose = VariantChooser();
    std::vector<EntryMembers> entries;
    entries.reserve(interface_.entries.size());
    for (size_t i = 0; i < interface_.entries.size(); ++i) entries.push_back(BindEntry(i, choose));

    const bool lends_state = interface_.state.bytes > 0 && interface_.HasExecute();
    ExportModel({
        .entries = entries,
        .create = ExportIfInstances("create", "GraphccCreate",
                                    {workspace, builder_.getInt64(interface_.scratch_bytes), state,
                                     op_states, initialize, weight_source_, is_parallel, choose}),
        .destroy = ExportIfInstances("destroy", "GraphccDestroy",
                                     {weight_source_, is_parallel, op_states}),
        .error = ExportIfInstances("error", "GraphccError"),
        .initialize_state = lends_state ? Export("initialize_state", "GraphccInitializeState",
                                                 {initialize, weight_source_, state, alignment})
                                        : nullptr,
        .reset = interface_.HasReset() ? ExportIfInstances("reset", "GraphccReset",
                                                           {initialize, weight_source_, op_states})
                                       : nullptr,
    });
  }

 private:
  EntryMembers BindEntry(size_t index, Constant* choose) {
    const Entry& entry = interface_.entries[index];
    Constant* program = SwitchOnVariant(index);
    Constant* calls_kernels = builder_.getInt32(!interface_.kernel_calls.empty());
    EntryMembers members = {.signature = SignatureTable(entry)};
    if (interface_.HasExecute()) {
      BindExecute(
          {members.signature, program, weight_source_, builder_.getInt64(entry.workspace_bytes),
           builder_.getInt64(interface_.state.bytes), builder_.getInt64(codegen::kBufferAlignment),
           calls_kernels},
          choose, members);
    }
    if (interface_.has_instances) {
      members.invoke =
          Bind("GraphccInvoke", {members.signature, program, weight_source_, calls_kernels});
    }
    return members;
  }

  // The runtime's InitializeState.
  Constant* StateInitializer() {
    llvm::Function* function = StartFunction(
        llvm::FunctionType::get(builder_.getVoidTy(), {builder_.getPtrTy(), builder_.getPtrTy()},
                                /*isVarArg=*/false),
        "initialize");
    EmitInitialState(builder_, interface_.state, function->getArg(0), function->getArg(1));
    builder_.CreateRetVoid();
    return function;
  }

  // The runtime's Entry: it takes a variant's number, the state, and then the arguments of the
  // variant's entry function.
  Constant* SwitchOnVariant(size_t index) {
    const Entry& entry = interface_.entries[index];
    llvm::SmallVector<llvm::Type*> parameters = {builder_.getInt32Ty(), builder_.getPtrTy()};
    llvm::append_range(parameters, variants_.front().entries[index]->getFunctionType()->params());
    llvm::Function* function = StartFunction(
        llvm::FunctionType::get(builder_.getVoidTy(), parameters, /*isVarArg=*/false), "run");
    function->addFnAttr(llvm::Attribute::AlwaysInline);
    llvm::SmallVector<llvm::Value*> arguments(
        llvm::make_pointer_range(llvm::drop_begin(function->args(), 2)));
    const auto append_state = [&](llvm::Value*& buffers, llvm::ArrayRef<Port> ports) {
      buffers = AppendStatePointers(builder_, entry.variables, function->getArg(1), buffers,
                                    ports.size());
    };
    append_state(arguments[0], entry.signature.inputs);
    append_state(arguments[1], entry.signature.outputs);
    llvm::SwitchInst* choice = builder_.CreateSwitch(function->getArg(0), /*Dest=*/nullptr);
    for (auto [i, variant] : llvm::enumerate(variants_)) {
      builder_.SetInsertPoint(llvm::BasicBlock::Create(module_.getContext(), "", function));
      if (i == 0) choice->setDefaultDest(builder_.GetInsertBlock());
      choice->addCase(builder_.getInt32(i), builder_.GetInsertBlock());
      builder_.CreateCall(variant.entries[index], arguments);
      builder_.CreateRetVoid();
    }
    return function;
  }

  // The runtime's ChooseVariant.
  Constant* VariantChooser() {
    std::vector<uint32_t> needs;  // Of VariantRequirement.
    int32_t count = 0;
    for (auto [i, variant] : llvm::enumerate(variants_)) {
      for (const auto& [word, mask, minimum] : variant.requirements) {
        needs.insert(needs.end(), {static_cast<uint32_t>(i), word, mask, minimum});
        ++count;
      }
    }
    return BindInline("GraphccChooseVariant",
                      {Global(llvm::ConstantDataArray::get(module_.getContext(), needs)),
                       builder_.getInt32(count), builder_.getInt32(variants_.size())});
  }

  // Each variant has a version of NAME_execute that does not ask the processor. An only variant's
  // is NAME_execute itself.
  void BindExecute(llvm::SmallVector<Constant*> bound, Constant* choose, EntryMembers& members) {
    bound.push_back(nullptr);
    const auto bind = [&](Constant* chooser) {
      bound.back() = chooser;
      return Bind("GraphccExecute", bound);
    };
    llvm::SmallVector<Constant*> versions;
    for (size_t i = 0; i < variants_.size(); ++i) {
      versions.push_back(bind(BindInline("GraphccFixedVariant", {builder_.getInt32(i)})));
    }
    members.choose_execute = Bind("GraphccChooseExecute", {choose, Pointers(versions)});
    members.execute = versions.size() == 1 ? llvm::cast<llvm::Function>(versions[0]) : bind(choose);
  }

  Constant* BindInline(llvm::StringRef runtime_function, llvm::ArrayRef<Constant*> bound) {
    llvm::Function* function = Bind(runtime_function, bound);
    function->addFnAttr(llvm::Attribute::AlwaysInline);
    return function;
  }

  Constant* ExportIfInstances(llvm::StringRef suffix, llvm::StringRef runtime_function,
                              llvm::ArrayRef<Constant*> bound = {}) {
    return interface_.has_instances ? Export(suffix, runtime_function, bound) : nullptr;
  }

  llvm::ArrayRef<CompiledVariant> variants_;
};

}  // namespace

void AddCpuExports(llvm::Module& module, const Interface& interface,
                   llvm::ArrayRef<CompiledVariant> variants) {
  CpuExporter(module, interface, variants).ExportAll();
}

}  // namespace graphcc
