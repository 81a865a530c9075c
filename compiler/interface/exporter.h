// An exported function is a function of the runtime with its leading arguments bound:
//
//   NAME_invoke(instance, inputs, outputs) =
//       GraphccInvoke(signature, program, weights, instance, inputs, outputs)
//
// The tables built here follow the structs of backends/common/abi/types.h, field for field.

#pragma once

#include <string>
#include <vector>

#include "compiler/interface/interface.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

namespace graphcc {

// What both backends need to export their functions, from a module that holds their runtime.
class Exporter {
 protected:
  // Those that an object lacks stay null.
  struct EntryMembers {
    llvm::Constant* signature = nullptr;
    llvm::Function* execute = nullptr;
    llvm::Function* choose_execute = nullptr;
    llvm::Function* invoke = nullptr;
  };

  struct Members {
    std::vector<EntryMembers> entries;
    llvm::Constant* create = nullptr;
    llvm::Constant* destroy = nullptr;
    llvm::Constant* error = nullptr;
    llvm::Constant* initialize_state = nullptr;
    llvm::Constant* reset = nullptr;
    llvm::Constant* set_stream = nullptr;
    llvm::Constant* synchronize = nullptr;
  };

  // Every symbol that the module has so far becomes local.
  Exporter(llvm::Module& module, const Interface& interface);

  // Publishes the entries' functions, and adds NAME_model, NAME_status_message and those for a
  // weights file.
  void ExportModel(const Members& members);

  llvm::Constant* Export(llvm::StringRef suffix, llvm::StringRef runtime_function,
                         llvm::ArrayRef<llvm::Constant*> bound = {});
  llvm::Function* Bind(llvm::StringRef runtime_function, llvm::ArrayRef<llvm::Constant*> bound);
  llvm::Function* StartFunction(llvm::FunctionType* type, const llvm::Twine& name);

  llvm::GlobalVariable* Global(llvm::Constant* value);
  llvm::Constant* Pointers(llvm::ArrayRef<llvm::Constant*> pointers);
  llvm::Constant* SignatureTable(const Entry& entry);

  llvm::Module& module_;
  const Interface& interface_;
  llvm::IRBuilder<> builder_;
  llvm::Constant* weight_source_ = nullptr;  // A runtime::WeightSource.

 private:
  llvm::Constant* WeightSource();
  llvm::Constant* ExportWeightsFunctions();
  llvm::Constant* ExportEntry(const Entry& entry, const EntryMembers& members);

  // The first suffix names the function, and the others are aliases.
  void Publish(llvm::ArrayRef<std::string> suffixes, llvm::Function* function);

  llvm::Constant* Null();
  llvm::Constant* String(llvm::StringRef text);

  // A struct with `fields` after its struct_size, which stops short of any padding at the end.
  llvm::Constant* Struct(std::vector<llvm::Constant*> fields);
  llvm::Constant* TensorTable(const Port& port, bool used);

  // NAME_suffix, which a kernel gives up if it happens to be called that.
  std::string ClaimSymbol(llvm::StringRef suffix);
};

}  // namespace graphcc
