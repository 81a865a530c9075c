#include "compiler/interface/exporter.h"

#include "backends/common/llvm/weights.h"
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
  weight_source_ = WeightSource();
}

Constant* Exporter::WeightSource() {
  if (!interface_.external_weights) {
    return Pointers({codegen::DeclareWeights(module_), Null(), Null()});
  }
  const auto& [file_name, header] = *interface_.external_weights;
  llvm::GlobalVariable* bytes = Global(llvm::ConstantDataArray::getString(
      module_.getContext(), {reinterpret_cast<const char*>(&header), sizeof(header)},
      /*AddNull=*/false));
  bytes->setAlignment(llvm::Align::Of<runtime::WeightsHeader>());
  return Pointers({Null(), bytes, String(file_name)});
}

// Gives NAME_check_weights.
Constant* Exporter::ExportWeightsFunctions() {
  if (interface_.has_instances) {
    Export("map_weights", "GraphccMapWeights", {weight_source_});
    Export("unmap_weights", "GraphccUnmapWeights", {weight_source_});
  }
  return Export("check_weights", "GraphccCheckWeights", {weight_source_});
}

// Gives its graphcc_entry.
Constant* Exporter::ExportEntry(const Entry& entry, const EntryMembers& members) {
  const auto publish = [&](llvm::Function* function, llvm::ArrayRef<const char*> verbs) {
    std::vector<std::string> suffixes;
    for (const char* verb : verbs) {
      if (!entry.name.empty()) suffixes.push_back(entry.name + "_" + verb);
      if (&entry == &interface_.entries.front()) suffixes.emplace_back(verb);
    }
    if (function != nullptr) Publish(suffixes, function);
  };
  publish(members.execute, {"execute"});
  publish(members.choose_execute, {"choose_execute"});
  // A struct of pointers is laid out as an array of them is.
  publish(members.invoke, {"invoke", "run"});
  return Struct(
      {builder_.getInt32(codegen::kBufferAlignment), builder_.getInt64(entry.workspace_bytes),
       String(entry.name.empty() ? llvm::StringRef(kMainFunction) : llvm::StringRef(entry.name)),
       members.signature, members.execute, members.invoke});
}

void Exporter::ExportModel(const Members& members) {
  std::vector<Constant*> entries;
  for (auto [entry, functions] : llvm::zip_equal(interface_.entries, members.entries)) {
    entries.push_back(ExportEntry(entry, functions));
  }
  const std::optional<ExternalWeights>& file = interface_.external_weights;
  const int64_t state_bytes = interface_.state.bytes;
  Constant* model = Struct({builder_.getInt32(kTableVersion), String(interface_.name),
                            builder_.getInt32(entries.size()), Pointers(entries),
                            Export("status_message", "GraphccStatusMessage"), members.create,
                            members.destroy, members.error, builder_.getInt64(state_bytes),
                            builder_.getInt32(state_bytes > 0 ? codegen::kBufferAlignment : 0),
                            members.initialize_state, members.reset, members.set_stream,
                            members.synchronize, file ? String(file->file_name) : nullptr,
                            builder_.getInt64(file ? file->header.FileBytes() : 0),
                            file ? ExportWeightsFunctions() : nullptr});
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

Constant* Exporter::SignatureTable(const Entry& entry) {
  llvm::SmallVector<Constant*> inputs;
  for (auto [i, input] : llvm::enumerate(entry.signature.inputs)) {
    inputs.push_back(TensorTable(input, entry.input_is_read[i]));
  }
  llvm::SmallVector<Constant*> outputs;
  for (const Port& output : entry.signature.outputs) {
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

void Exporter::Publish(llvm::ArrayRef<std::string> suffixes, llvm::Function* function) {
  function->setName(ClaimSymbol(suffixes.front()));
  function->setLinkage(llvm::GlobalValue::ExternalLinkage);
  function->setDSOLocal(false);
  for (const std::string& suffix : suffixes.drop_front()) {
    llvm::GlobalAlias::create(ClaimSymbol(suffix), function);
  }
}

Constant* Exporter::Export(llvm::StringRef suffix, llvm::StringRef runtime_function,
                           llvm::ArrayRef<Constant*> bound) {
  llvm::Function* function = Bind(runtime_function, bound);
  Publish(suffix.str(), function);
  return function;
}

}  // namespace graphcc
