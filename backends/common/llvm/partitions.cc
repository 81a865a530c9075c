// An LLVM context serves one thread at a time, so functions travel as bitcode:
//
// 1. Every symbol becomes external, so that names tie the parts of the module together.
// 2. The functions of each partition move to a module of their own, which is written out.
// 3. A thread reads that into a context of its own, transforms it, and writes it out again.
// 4. The partitions are linked back in order, and each symbol gets its place and linkage again.
//
// Only the sizes of the functions decide where partitions end.

#include "backends/common/llvm/partitions.h"

#include <future>
#include <string>
#include <vector>

#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/Linker/IRMover.h"
#include "llvm/Support/ThreadPool.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

namespace graphcc::codegen {
namespace {

// Some tens of milliseconds of work, which repay a context and a thread.
constexpr int64_t kPartitionInstructions = 10'000;

// A larger table stays behind. It may list a constant for each of a model's inputs, and carrying
// all those along would cost more than the functions do.
constexpr unsigned kMaxCopiedTableEntries = 256;

using Partition = std::vector<llvm::Function*>;

struct Symbol {
  std::string name;
  llvm::GlobalValue::LinkageTypes linkage;
  llvm::Comdat* comdat;
};

std::vector<Partition> Cut(llvm::Module& module) {
  std::vector<Partition> partitions;
  int64_t room = 0;
  for (llvm::Function& function : module) {
    if (function.isDeclaration()) continue;
    if (room <= 0) {
      partitions.emplace_back();
      room = kPartitionInstructions;
    }
    partitions.back().push_back(&function);
    room -= function.getInstructionCount();
  }
  return partitions;
}

// Returns the definitions as they were, in order.
std::vector<Symbol> MakeExternal(llvm::Module& module) {
  std::vector<Symbol> symbols;
  for (llvm::GlobalValue& value : module.global_values()) {
    if (value.isDeclaration() || value.hasAppendingLinkage()) continue;
    if (!value.hasName()) value.setName("unnamed");
    symbols.push_back({value.getName().str(), value.getLinkage(), value.getComdat()});
    value.setLinkage(llvm::GlobalValue::ExternalLinkage);
    if (auto* object = llvm::dyn_cast<llvm::GlobalObject>(&value)) object->setComdat(nullptr);
  }
  return symbols;
}

void Restore(llvm::Module& module, llvm::ArrayRef<Symbol> symbols) {
  for (const Symbol& symbol : symbols) {
    llvm::GlobalValue* value = module.getNamedValue(symbol.name);
    value->setLinkage(symbol.linkage);
    if (auto* object = llvm::dyn_cast<llvm::GlobalObject>(value)) object->setComdat(symbol.comdat);
    if (auto* function = llvm::dyn_cast<llvm::Function>(value)) {
      function->removeFromParent();
      module.getFunctionList().push_back(function);
    } else if (auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(value)) {
      variable->removeFromParent();
      module.insertGlobalVariable(variable);
    }
  }
}

std::string Write(const llvm::Module& module) {
  llvm::SmallVector<char, 0> bitcode;
  llvm::BitcodeWriter writer(bitcode);
  // Passes follow the order of uses, so with it they do just what they would do in place.
  writer.writeModule(module, /*ShouldPreserveUseListOrder=*/true);
  writer.writeStrtab();
  return {bitcode.begin(), bitcode.end()};
}

std::unique_ptr<llvm::Module> Read(llvm::StringRef bitcode, llvm::LLVMContext& context) {
  return llvm::cantFail(llvm::parseBitcodeFile({bitcode, "partition"}, context));
}

// Moves the bodies of functions to a new module, and declares there just what they use.
class Extractor final : public llvm::ValueMaterializer {
 public:
  explicit Extractor(const llvm::Module& whole)
      : part_("partition", whole.getContext()),
        mapper_(copies_, llvm::RF_IgnoreMissingLocals | llvm::RF_ReuseAndMutateDistinctMDs,
                /*TypeMapper=*/nullptr, this) {
    part_.setTargetTriple(whole.getTargetTriple());
    part_.setDataLayout(whole.getDataLayout());
  }

  const llvm::Module& Take(const Partition& partition) {
    for (llvm::Function* function : partition) {
      auto* copy = llvm::cast<llvm::Function>(mapper_.mapValue(*function));
      copy->copyMetadata(function, /*Offset=*/0);
      copy->stealArgumentListFrom(*function);
      copy->splice(copy->end(), function);
      function->clearMetadata();
      mapper_.remapFunction(*copy);
    }
    return part_;
  }

 private:
  llvm::Value* materialize(llvm::Value* value) override {
    auto* global = llvm::dyn_cast<llvm::GlobalValue>(value);
    if (global == nullptr) return nullptr;
    auto* type = llvm::dyn_cast<llvm::FunctionType>(global->getValueType());
    if (type == nullptr) return DeclareVariable(*global);
    llvm::Function* copy =
        llvm::Function::Create(type, llvm::GlobalValue::ExternalLinkage, global->getAddressSpace(),
                               global->getName(), &part_);
    if (auto* function = llvm::dyn_cast<llvm::Function>(global)) copy->copyAttributesFrom(function);
    return copy;
  }

  // Loads from a constant may fold. But no copy is a definition, whose alignment a pass might raise
  // and then rely on.
  llvm::GlobalVariable* DeclareVariable(llvm::GlobalValue& global) {
    auto* copy = new llvm::GlobalVariable(
        part_, global.getValueType(), /*isConstant=*/false, llvm::GlobalValue::ExternalLinkage,
        nullptr, global.getName(), nullptr, global.getThreadLocalMode(), global.getAddressSpace());
    auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(&global);
    if (variable == nullptr) return copy;
    copy->copyAttributesFrom(variable);
    copy->setConstant(variable->isConstant());
    if (variable->isConstant() && variable->hasInitializer() &&
        variable->getInitializer()->getNumOperands() <= kMaxCopiedTableEntries) {
      copy->setLinkage(llvm::GlobalValue::AvailableExternallyLinkage);
      mapper_.scheduleMapGlobalInitializer(*copy, *variable->getInitializer());
    }
    return copy;
  }

  llvm::Module part_;
  llvm::ValueToValueMapTy copies_;
  llvm::ValueMapper mapper_;
};

void MoveFunctions(std::unique_ptr<llvm::Module> part, llvm::IRMover& mover) {
  std::vector<llvm::GlobalValue*> functions;
  for (llvm::Function& function : *part) {
    if (!function.isDeclaration()) functions.push_back(&function);
  }
  llvm::cantFail(mover.move(
      std::move(part), functions, [](auto&, const auto&) {},
      /*IsPerformingImport=*/false));
}

}  // namespace

void TransformInPartitions(llvm::Module& module,
                           llvm::function_ref<void(llvm::Module&)> transform) {
  const std::vector<Partition> partitions = Cut(module);
  // The last may be nearly empty, so two would not pay.
  if (partitions.size() <= 2) return transform(module);

  const std::vector<Symbol> symbols = MakeExternal(module);
  llvm::IRMover mover(module);  // Learns the module's types while all the bodies are there.
  llvm::DefaultThreadPool threads;
  std::vector<std::shared_future<std::string>> results;
  results.reserve(partitions.size());
  for (const Partition& partition : partitions) {
    results.push_back(
        threads.async([transform, bitcode = Write(Extractor(module).Take(partition))] {
          llvm::LLVMContext context;
          const std::unique_ptr<llvm::Module> part = Read(bitcode, context);
          transform(*part);
          return Write(*part);
        }));
  }
  for (const std::shared_future<std::string>& result : results) {
    MoveFunctions(Read(result.get(), module.getContext()), mover);
  }
  Restore(module, symbols);
}

}  // namespace graphcc::codegen
