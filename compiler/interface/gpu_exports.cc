#include "compiler/interface/gpu_exports.h"

#include <type_traits>
#include <vector>

#include "backends/common/llvm/weights.h"
#include "compiler/interface/exporter.h"
#include "compiler/interface/kernel_callers.h"

namespace graphcc {
namespace {

using llvm::Constant;
namespace tables = gpu::tables;

class GpuExporter : Exporter {
 public:
  GpuExporter(llvm::Module& module, const Interface& interface) : Exporter(module, interface) {}

  void ExportAll(const gpu::HostPlan& plan) {
    Constant* signature = SignatureTable();
    ExportModel({
        .signature = signature,
        .invoke = Export("invoke", "GraphccInvoke", {signature}),
        .create = Export("create", "GraphccCreate", {ProgramTable(plan)}),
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
    const auto& [inputs, outputs] = interface_.signature;
    return Global(llvm::ConstantStruct::getAnon({
        Pair(codegen::DeclareWeights(module_), interface_.weight_bytes),
        Table(plan.bytes, gpu::kImageAlignment),
        Table(plan.images),
        Table(plan.kernels),
        Table(plan.arguments),
        Table(plan.launches),
        Table(plan.graphs),
        Table(plan.steps),
        Table(plan.blocks),
        Table(initial_values),
        Pair(Pointers(callers), callers.size()),
        builder_.getInt64(interface_.op_states),
        builder_.getInt64(tables::kFirstInput + inputs.size() + outputs.size()),
        builder_.getInt64(interface_.workspace_bytes),
        builder_.getInt64(interface_.state.bytes),
    }));
  }
};

}  // namespace

gpu::PortAddresses AddressPorts(const Interface& interface) {
  uint64_t buffer = tables::kFirstInput;
  const auto address = [&](llvm::ArrayRef<Port> ports) {
    std::vector<tables::Address> addresses(ports.size());
    for (tables::Address& port : addresses) port.buffer = buffer++;
    for (const StateLayout::Variable& variable : interface.state.variables) {
      addresses.push_back({tables::kState, static_cast<uint64_t>(variable.offset)});
    }
    return addresses;
  };
  return {address(interface.signature.inputs), address(interface.signature.outputs)};
}

void AddGpuExports(llvm::Module& module, const Interface& interface, const gpu::HostPlan& plan) {
  GpuExporter(module, interface).ExportAll(plan);
}

}  // namespace graphcc
