// An LLVM context serves one thread at a time, so functions travel as bitcode:
//
// 1. The module is written once, with every symbol external, so that names tie its parts together.
// 2. A thread reads the functions of one partition into a context of its own, transforms them, and
//    writes them out again.
// 3. The partitions are linked back in order, and each symbol gets its place and linkage again.
//
// Only the sizes of the functions decide where partitions end.

#include "backends/common/llvm/partitions.h"

#include <algorithm>
#include <future>
#include <string>
#include <vector>

#include "llvm/ADT/StringSet.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Support/ThreadPool.h"
#include "llvm/Transforms/IPO/FunctionImport.h"

namespace graphcc::codegen {
namespace {

// Some tens of milliseconds of work, which repay a context and a thread.
constexpr int64_t kMinInstructions = 10'000;
// Each partition reads every declaration, so their number must not grow with the module.
constexpr int64_t kMaxPartitions = 32;

using Partition = llvm::StringSet<>;  // The names of its functions.

struct Symbol {
  std::string name;
  llvm::GlobalValue::LinkageTypes linkage;
  llvm::Comdat* comdat;
};

int64_t CountPartitions(int64_t instructions) {
  return std::min(instructions / kMinInstructions, kMaxPartitions);
}

// Runs of functions, with about as many instructions in each.
std::vector<Partition> Cut(const llvm::Module& module, int64_t instructions) {
  std::vector<Partition> partitions(CountPartitions(instructions));
  int64_t before = 0;
  for (const llvm::Function& function : module) {
    if (function.isDeclaration()) continue;
    partitions[before * std::ssize(partitions) / instructions].insert(function.getName());
    before += function.getInstructionCount();
  }
  llvm::erase_if(partitions, [](const Partition& partition) { return partition.empty(); });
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

// Variables keep their contents, from which loads may fold.
std::unique_ptr<llvm::Module> Read(llvm::StringRef bitcode, const Partition& partition,
                                   llvm::LLVMContext& context) {
  std::unique_ptr<llvm::Module> module =
      llvm::cantFail(llvm::getLazyBitcodeModule({bitcode, "partition"}, context));
  for (llvm::Function& function : *module) {
    if (!partition.contains(function.getName())) function.deleteBody();
  }
  for (llvm::GlobalAlias& alias : llvm::make_early_inc_range(module->aliases())) {
    llvm::convertToDeclaration(alias);
    alias.eraseFromParent();
  }
  // The linker would append these to the whole module's own.
  while (!module->named_metadata_empty()) module->named_metadata_begin()->eraseFromParent();
  module->setModuleInlineAsm("");
  llvm::cantFail(module->materializeAll());
  return module;
}

// Drops what the whole module has already.
void KeepOnlyFunctions(llvm::Module& module) {
  for (llvm::GlobalVariable& variable : module.globals()) {
    if (!variable.hasLocalLinkage()) llvm::convertToDeclaration(variable);
  }
  for (llvm::GlobalObject& object : llvm::make_early_inc_range(module.global_objects())) {
    object.removeDeadConstantUsers();
    if (object.isDeclaration() && object.use_empty()) object.eraseFromParent();
  }
}

}  // namespace

void TransformInPartitions(llvm::Module& module,
                           llvm::function_ref<void(llvm::Module&)> transform) {
  const int64_t instructions = module.getInstructionCount();
  if (CountPartitions(instructions) < 2) return transform(module);

  const std::vector<Symbol> symbols = MakeExternal(module);
  const std::vector<Partition> partitions = Cut(module, instructions);
  const std::string bitcode = Write(module);
  llvm::DefaultThreadPool threads;
  std::vector<std::shared_future<std::string>> results;
  results.reserve(partitions.size());
  for (const Partition& partition : partitions) {
    results.push_back(threads.async([&] {
      llvm::LLVMContext context;
      const std::unique_ptr<llvm::Module> part = Read(bitcode, partition, context);
      transform(*part);
      KeepOnlyFunctions(*part);
      return Write(*part);
    }));
  }

  for (llvm::Function& function : module) {
    if (!function.isDeclaration()) function.deleteBody();
  }
  llvm::Linker linker(module);
  for (const std::shared_future<std::string>& result : results) {
    if (linker.linkInModule(llvm::cantFail(
            llvm::parseBitcodeFile({result.get(), "partition"}, module.getContext())))) {
      llvm::reportFatalInternalError("the partitions do not link");
    }
  }
  Restore(module, symbols);
}

}  // namespace graphcc::codegen
