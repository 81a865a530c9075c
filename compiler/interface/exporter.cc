#include "compiler/interface/exporter.h"

#include "backends/common/program.h"
#include "compiler/element_types.h"
#include "hlo/literal/literal.h"

namespace graphcc {
namespace {

using llvm::Constant;

constexpr int kTableVersion = 1;

}  // namespace

Exporter::Exporter(llvm::Module& module, const Interface& interface)
    : module_(module), interface_(interface), builder_(module.getContext()) {
  for (llvm::GlobalValue& symbol : module.global_values()) {
    if (symbol.isDeclaration() || symbol.hasLocalLinkage()) continue;
    if (symbol.getName() == codegen::kCountersName) continue;
    symbol.setLinkage(llvm::GlobalValue::InternalLinkage);
  }
  // Or the linker would keep the runtime's inline functions of only one object in a program.
  for (llvm::GlobalObject& object : module.global_objects()) object.setComdat(nullptr);
  module.setSourceFileName(interface.name);
}

void Exporter::ExportModel(const Members& members) {
  // A struct of pointers is laid out as an array of them is.
  if (members.invoke != nullptr) {
    llvm::GlobalAlias::create(ClaimSymbol("run"), llvm::cast<llvm::Function>(members.invoke));
  }
  Constant* entry = Struct({builder_.getInt32(codegen::kBufferAlignment),
                            builder_.getInt64(interface_.workspace_bytes), String(kMainFunction),
                            members.signature, members.execute, members.invoke});
  const int64_t state_bytes = interface_.state.bytes;
  Constant* model =
      Struct({builder_.getInt32(kTableVersion), String(interface_.name), builder_.getInt32(1),
              Pointers({entry}), Export("status_message", "GraphccStatusMessage"), members.create,
              members.destroy, members.error, builder_.getInt64(state_bytes),
              builder_.getInt32(state_bytes > 0 ? codegen::kBufferAlignment : 0),
              members.initialize_state, members.reset, members.set_stream, members.synchronize});
  Export("model", "GraphccModel", {model});
}

Constant* Exporter::Null() { return llvm::ConstantPointerNull::get(builder_.getPtrTy()); }

llvm::GlobalVariable* Exporter::Global(Constant* value) {
  return new llvm::GlobalVariable(module_, value->getType(), /*isConstant=*/true,
                                  llvm::GlobalValue::PrivateLinkage, value, "graphcc.table");
}

Constant* Exporter::String(llvm::StringRef text) {
  return Global(llvm::ConstantDataArray::getString(module_.getContext(), text));
}

Constant* Exporter::Pointers(llvm::ArrayRef<Constant*> pointers) {
  auto* type = llvm::ArrayType::get(builder_.getPtrTy(), pointers.size());
  return Global(llvm::ConstantArray::get(type, pointers));
}

Constant* Exporter::Struct(std::vector<Constant*> fields) {
  llvm::replace(fields, static_cast<Constant*>(nullptr), Null());
  fields.insert(fields.begin(), builder_.getInt32(0));
  const llvm::DataLayout& layout = module_.getDataLayout();
  llvm::StructType* type = llvm::ConstantStruct::getTypeForElements(fields);
  fields.front() =
      builder_.getInt32(layout.getStructLayout(type)->getElementOffset(fields.size() - 1) +
                        layout.getTypeAllocSize(fields.back()->getType()));
  return Global(llvm::ConstantStruct::get(type, fields));
}

Constant* Exporter::TensorTable(const Port& port, bool used) {
  return Struct(
      {builder_.getInt32(ExternalTypeOf(port.type.getElementType()).code), String(port.name),
       Global(llvm::ConstantDataArray::get(module_.getContext(), port.type.getShape())),
       builder_.getInt64(hlo::ByteSize(port.type)), builder_.getInt32(port.type.getRank()),
       builder_.getInt32(!used || port.type.getNumElements() == 0),
       builder_.getInt32(port.paired_with.value_or(-1))});
}

Constant* Exporter::SignatureTable() {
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

std::string Exporter::ClaimSymbol(llvm::StringRef suffix) {
  std::string symbol = interface_.name + "_" + suffix.str();
  if (llvm::GlobalValue* holder = module_.getNamedValue(symbol)) holder->setName(symbol + ".1");
  return symbol;
}

llvm::Function* Exporter::StartFunction(llvm::FunctionType* type, const llvm::Twine& name) {
  auto* function = llvm::Function::Create(type, llvm::GlobalValue::InternalLinkage, name, module_);
  builder_.SetInsertPoint(llvm::BasicBlock::Create(module_.getContext(), "", function));
  return function;
}

llvm::Function* Exporter::Bind(llvm::StringRef runtime_function, llvm::ArrayRef<Constant*> bound) {
  llvm::Function* callee = module_.getFunction(runtime_function);
  auto* type = llvm::FunctionType::get(callee->getReturnType(),
                                       callee->getFunctionType()->params().drop_front(bound.size()),
                                       /*isVarArg=*/false);
  llvm::Function* function = StartFunction(type, runtime_function + ".bound");
  std::vector<llvm::Value*> arguments(bound.begin(), bound.end());
  for (llvm::Argument& argument : function->args()) arguments.push_back(&argument);
  llvm::Value* result = builder_.CreateCall(callee, arguments);
  builder_.CreateRet(result->getType()->isVoidTy() ? nullptr : result);
  return function;
}

Constant* Exporter::Publish(llvm::StringRef suffix, llvm::Function* function) {
  function->setName(ClaimSymbol(suffix));
  function->setLinkage(llvm::GlobalValue::ExternalLinkage);
  function->setDSOLocal(false);
  return function;
}

Constant* Exporter::Export(llvm::StringRef suffix, llvm::StringRef runtime_function,
                           llvm::ArrayRef<Constant*> bound) {
  return Publish(suffix, Bind(runtime_function, bound));
}

}  // namespace graphcc
