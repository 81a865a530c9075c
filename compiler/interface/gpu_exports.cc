#include "compiler/interface/gpu_exports.h"

#include <type_traits>
#include <vector>

#include "compiler/interface/exporter.h"
#include "compiler/interface/kernel_callers.h"

namespace graphcc {
namespace {

using llvm::Constant;
namespace tables = gpu::tables;

// The number of the first buffer after those of `entries`.
uint32_t CountBuffers(llvm::ArrayRef<Entry> entries) {
  size_t count = tables::kFirstInput;
  for (const Entry& entry : entries) {
    count += entry.signature.inputs.size() + entry.signature.outputs.size();
  }
  return count;
}

class GpuExporter : Exporter {
 public:
  GpuExporter(llvm::Module& module, const Interface& interface) : Exporter(module, interface) {}

  void ExportAll(const gpu::HostPlan& plan) {
    std::vector<EntryMembers> entries;
    for (auto [i, entry] : llvm::enumerate(interface_.entries)) {
      Constant* signature = SignatureTable(entry);
      entries.push_back({.signature = signature,
                         .invoke = Bind("GraphccInvoke", {signature, builder_.getInt32(i)})});
    }
    ExportModel({
        .entries = entries,
        .create = Export("create", "GraphccCreate", {ProgramTable(plan), weight_source_}),
        .destroy = Export("destroy", "GraphccDestroy"),
        .error = Export("error", "GraphccError"),
        .reset = interface_.HasReset() ? Export("reset", "GraphccReset") : nullptr,
        .set_stream = Export("set_stream", "GraphccSetStream"),
        .synchronize = Export("synchronize", "GraphccSynchronize"),
    });
  }

 private:
  Constant* Pair(Constant* rows, size_t size) {
    return llvm::ConstantStruct::getAnon({rows, builder_.getInt64(size)});
  }

  // Every target lays the rows out as this machine does.
  template <typename Rows>
  Constant* Table(const Rows& rows, size_t alignment = alignof(typename Rows::value_type)) {
    static_assert(std::has_unique_object_representations_v<typename Rows::value_type>);
    const llvm::StringRef bytes(reinterpret_cast<const char*>(rows.data()),
                                rows.size() * sizeof(rows[0]));
    llvm::GlobalVariable* global =
        Global(llvm::ConstantDataArray::getRaw(bytes, bytes.size(), builder_.getInt8Ty()));
    global->setAlignment(llvm::Align(alignment));
    return Pair(global, rows.size());
  }

  // A tables::Program, field for field.
  Constant* ProgramTable(const gpu::HostPlan& plan) {
    std::vector<tables::InitialValue> initial_values;
    for (const auto& [offset, bytes, weight_offset] : interface_.state.variables) {
      if (weight_offset) initial_values.emplace_back(offset, *weight_offset, bytes);
    }
    const std::vector<Constant*> callers = DefineKernelCallers(module_, interface_);
    return Global(llvm::ConstantStruct::getAnon({
        Table(plan.bytes, gpu::kImageAlignment),
        Table(plan.images),
        Table(plan.kernels),
        Table(plan.arguments),
        Table(plan.launches),
        Table(plan.graphs),
        Table(plan.steps),
        Table(plan.blocks),
        Table(plan.entries),
        Table(initial_values),
        Pair(Pointers(callers), callers.size()),
        builder_.getInt64(interface_.op_states),
        builder_.getInt64(CountBuffers(interface_.entries)),
        builder_.getInt64(interface_.weight_bytes),
        builder_.getInt64(interface_.workspace_bytes),
        builder_.getInt64(interface_.state.bytes),
    }));
  }
};

}  // namespace

gpu::PortAddresses AddressPorts(const Interface& interface, size_t entry) {
  const uint32_t first = CountBuffers(llvm::ArrayRef(interface.entries).take_front(entry));
  const Signature& signature = interface.entries[entry].signature;
  uint64_t buffer = first;
  const auto address = [&](llvm::ArrayRef<Port> ports) {
    std::vector<tables::Address> addresses(ports.size());
    for (tables::Address& port : addresses) port.buffer = buffer++;
    for (const StateLayout::Variable& variable : interface.entries[entry].variables) {
      addresses.push_back({tables::kState, static_cast<uint64_t>(variable.offset)});
    }
    return addresses;
  };
  return {first, address(signature.inputs), address(signature.outputs)};
}

void AddGpuExports(llvm::Module& module, const Interface& interface, const gpu::HostPlan& plan) {
  GpuExporter(module, interface).ExportAll(plan);
}

}  // namespace graphcc
