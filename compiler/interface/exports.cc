// An exported function is a function of the runtime with its leading arguments bound:
//
//   NAME_invoke(instance, inputs, outputs) =
//       GraphccInvoke(signature, entry, weights, instance, inputs, outputs)
//
// The tables built here follow the structs of backends/common/abi/types.h, field for field.

#include "compiler/interface/exports.h"

#include <vector>

#include "backends/common/llvm/weights.h"
#include "backends/common/program.h"
#include "compiler/element_types.h"
#include "compiler/interface/state.h"
#include "hlo/literal/literal.h"
#include "llvm/IR/IRBuilder.h"

namespace graphcc {
namespace {

using llvm::Constant;

constexpr int kTableVersion = 1;

class Exporter {
 public:
  Exporter(llvm::Module& module, const Interface& interface,
           llvm::ArrayRef<CompiledVariant> variants)
      : module_(module),
        interface_(interface),
        variants_(variants),
        builder_(module.getContext()) {}

  void ExportAll() {
    Constant* program = SwitchOnVariant();
    Constant* weights = codegen::DeclareWeights(module_);
    Constant* signature = SignatureTable();
    Constant* workspace = builder_.getInt64(interface_.workspace_bytes);
    Constant* state = builder_.getInt64(interface_.state.bytes);
    Constant* initialize = StateInitializer(weights);
    Constant* alignment = builder_.getInt64(codegen::kBufferAlignment);
    Constant* is_parallel = builder_.getInt32(interface_.is_parallel);
    Constant* choose = VariantChooser();

    Constant* execute =
        ExportExecute({signature, program, weights, workspace, state, alignment}, choose);
    Constant* status_message = Export("status_message", "GraphccStatusMessage");
    Constant* invoke = ExportIfInstances("invoke", "GraphccInvoke", {signature, program, weights});
    Constant* create = ExportIfInstances("create", "GraphccCreate",
                                         {workspace, builder_.getInt64(interface_.scratch_bytes),
                                          state, initialize, is_parallel, choose});
    Constant* destroy = ExportIfInstances("destroy", "GraphccDestroy", {is_parallel});
    Constant* error = ExportIfInstances("error", "GraphccError");
    const bool has_state = interface_.state.bytes > 0;
    Constant* initialize_state = has_state ? Export("initialize_state", "GraphccInitializeState",
                                                    {initialize, state, alignment})
                                           : Null();
    Constant* reset = has_state ? ExportIfInstances("reset", "GraphccReset", {initialize}) : Null();
    // A struct of pointers is laid out as an array of them is.
    if (auto* function = llvm::dyn_cast<llvm::Function>(invoke)) {
      llvm::GlobalAlias::create(ClaimSymbol("run"), function);
    }

    Constant* entry = Struct({builder_.getInt32(codegen::kBufferAlignment), workspace,
                              String(kMainFunction), signature, execute, invoke});
    Constant* model = Struct(
        {builder_.getInt32(kTableVersion), String(interface_.name), builder_.getInt32(1),
         Pointers({entry}), status_message, create, destroy, error, state,
         builder_.getInt32(has_state ? codegen::kBufferAlignment : 0), initialize_state, reset});
    Export("model", "GraphccModel", {model});
  }

 private:
  Constant* Null() { return llvm::ConstantPointerNull::get(builder_.getPtrTy()); }

  Constant* Global(Constant* value) {
    return new llvm::GlobalVariable(module_, value->getType(), /*isConstant=*/true,
                                    llvm::GlobalValue::PrivateLinkage, value, "graphcc.table");
  }

  Constant* String(llvm::StringRef text) {
    return Global(llvm::ConstantDataArray::getString(module_.getContext(), text));
  }

  Constant* Pointers(llvm::ArrayRef<Constant*> pointers) {
    auto* type = llvm::ArrayType::get(builder_.getPtrTy(), pointers.size());
    return Global(llvm::ConstantArray::get(type, pointers));
  }

  // A struct with `fields` after its struct_size, which stops short of any padding at the end.
  Constant* Struct(std::vector<Constant*> fields) {
    fields.insert(fields.begin(), builder_.getInt32(0));
    const llvm::DataLayout& layout = module_.getDataLayout();
    llvm::StructType* type = llvm::ConstantStruct::getTypeForElements(fields);
    fields.front() =
        builder_.getInt32(layout.getStructLayout(type)->getElementOffset(fields.size() - 1) +
                          layout.getTypeAllocSize(fields.back()->getType()));
    return Global(llvm::ConstantStruct::get(type, fields));
  }

  Constant* TensorTable(const Port& port, bool used) {
    return Struct(
        {builder_.getInt32(ExternalTypeOf(port.type.getElementType()).code), String(port.name),
         Global(llvm::ConstantDataArray::get(module_.getContext(), port.type.getShape())),
         builder_.getInt64(hlo::ByteSize(port.type)), builder_.getInt32(port.type.getRank()),
         builder_.getInt32(!used || port.type.getNumElements() == 0),
         builder_.getInt32(port.paired_with.value_or(-1))});
  }

  Constant* SignatureTable() {
    llvm::SmallVector<Constant*> inputs;
    for (auto [i, input] : llvm::enumerate(interface_.signature.inputs)) {
      inputs.push_back(TensorTable(input, interface_.input_is_read[i]));
    }
    llvm::SmallVector<Constant*> outputs;
    for (const Port& output : interface_.signature.outputs) {
      outputs.push_back(TensorTable(output, /*used=*/true));
    }
    return Struct({builder_.getInt32(inputs.size()), builder_.getInt32(outputs.size()),
                   Pointers(inputs), Pointers(outputs)});
  }

  // NAME_suffix, which a kernel gives up if it happens to be called that.
  std::string ClaimSymbol(llvm::StringRef suffix) {
    std::string symbol = interface_.name + "_" + suffix.str();
    if (llvm::GlobalValue* holder = module_.getNamedValue(symbol)) holder->setName(symbol + ".1");
    return symbol;
  }

  llvm::Function* StartFunction(llvm::FunctionType* type, const llvm::Twine& name) {
    auto* function =
        llvm::Function::Create(type, llvm::GlobalValue::InternalLinkage, name, module_);
    builder_.SetInsertPoint(llvm::BasicBlock::Create(module_.getContext(), "", function));
    return function;
  }

  // The runtime's InitializeState.
  Constant* StateInitializer(Constant* weights) {
    llvm::Function* function = StartFunction(
        llvm::FunctionType::get(builder_.getVoidTy(), {builder_.getPtrTy()}, /*isVarArg=*/false),
        "initialize");
    EmitInitialState(builder_, interface_.state, function->getArg(0), weights);
    builder_.CreateRetVoid();
    return function;
  }

  // The runtime's Entry: it takes a variant's number, the state, and then the arguments of the
  // variant's entry function.
  Constant* SwitchOnVariant() {
    llvm::SmallVector<llvm::Type*> parameters = {builder_.getInt32Ty(), builder_.getPtrTy()};
    llvm::append_range(parameters, variants_.front().entry->getFunctionType()->params());
    llvm::Function* function = StartFunction(
        llvm::FunctionType::get(builder_.getVoidTy(), parameters, /*isVarArg=*/false), "run");
    function->addFnAttr(llvm::Attribute::AlwaysInline);
    llvm::SmallVector<llvm::Value*> arguments(
        llvm::make_pointer_range(llvm::drop_begin(function->args(), 2)));
    const auto append_state = [&](llvm::Value*& buffers, llvm::ArrayRef<Port> ports) {
      buffers = AppendStatePointers(builder_, interface_.state, function->getArg(1), buffers,
                                    ports.size());
    };
    append_state(arguments[0], interface_.signature.inputs);
    append_state(arguments[1], interface_.signature.outputs);
    llvm::SwitchInst* choice = builder_.CreateSwitch(function->getArg(0), /*Dest=*/nullptr);
    for (auto [i, variant] : llvm::enumerate(variants_)) {
      builder_.SetInsertPoint(llvm::BasicBlock::Create(module_.getContext(), "", function));
      if (i == 0) choice->setDefaultDest(builder_.GetInsertBlock());
      choice->addCase(builder_.getInt32(i), builder_.GetInsertBlock());
      builder_.CreateCall(variant.entry, arguments);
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
  Constant* ExportExecute(llvm::SmallVector<Constant*> bound, Constant* choose) {
    bound.push_back(nullptr);
    const auto bind = [&](Constant* chooser) {
      bound.back() = chooser;
      return Bind("GraphccExecute", bound);
    };
    llvm::SmallVector<Constant*> versions;
    for (size_t i = 0; i < variants_.size(); ++i) {
      versions.push_back(bind(BindInline("GraphccFixedVariant", {builder_.getInt32(i)})));
    }
    Export("choose_execute", "GraphccChooseExecute", {choose, Pointers(versions)});
    return Publish("execute",
                   versions.size() == 1 ? llvm::cast<llvm::Function>(versions[0]) : bind(choose));
  }

  llvm::Function* Bind(llvm::StringRef runtime_function, llvm::ArrayRef<Constant*> bound) {
    llvm::Function* callee = module_.getFunction(runtime_function);
    auto* type = llvm::FunctionType::get(
        callee->getReturnType(), callee->getFunctionType()->params().drop_front(bound.size()),
        /*isVarArg=*/false);
    llvm::Function* function = StartFunction(type, runtime_function + ".bound");
    std::vector<llvm::Value*> arguments(bound.begin(), bound.end());
    for (llvm::Argument& argument : function->args()) arguments.push_back(&argument);
    llvm::Value* result = builder_.CreateCall(callee, arguments);
    builder_.CreateRet(result->getType()->isVoidTy() ? nullptr : result);
    return function;
  }

  Constant* BindInline(llvm::StringRef runtime_function, llvm::ArrayRef<Constant*> bound) {
    llvm::Function* function = Bind(runtime_function, bound);
    function->addFnAttr(llvm::Attribute::AlwaysInline);
    return function;
  }

  Constant* Publish(llvm::StringRef suffix, llvm::Function* function) {
    function->setName(ClaimSymbol(suffix));
    function->setLinkage(llvm::GlobalValue::ExternalLinkage);
    function->setDSOLocal(false);
    return function;
  }

  Constant* Export(llvm::StringRef suffix, llvm::StringRef runtime_function,
                   llvm::ArrayRef<Constant*> bound = {}) {
    return Publish(suffix, Bind(runtime_function, bound));
  }

  Constant* ExportIfInstances(llvm::StringRef suffix, llvm::StringRef runtime_function,
                              llvm::ArrayRef<Constant*> bound = {}) {
    return interface_.has_instances ? Export(suffix, runtime_function, bound) : Null();
  }

  llvm::Module& module_;
  const Interface& interface_;
  llvm::ArrayRef<CompiledVariant> variants_;
  llvm::IRBuilder<> builder_;
};

}  // namespace

void AddExports(llvm::Module& module, const Interface& interface,
                llvm::ArrayRef<CompiledVariant> variants) {
  for (llvm::GlobalValue& symbol : module.global_values()) {
    if (symbol.isDeclaration() || symbol.hasLocalLinkage()) continue;
    if (symbol.getName() == codegen::kCountersName) continue;
    symbol.setLinkage(llvm::GlobalValue::InternalLinkage);
  }
  module.setSourceFileName(interface.name);
  Exporter(module, interface, variants).ExportAll();
}

}  // namespace graphcc
