#include "tools/tfcompile.h"

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "compiler/frontends/tensorflow/reader.h"
#include "compiler/loading/session.h"
#include "compiler/tfcompile/target_features.h"
#include "compiler/tfcompile/tfcompile.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/TargetParser/Host.h"
#include "tools/request.h"

namespace graphcc {
namespace {

// The symbols follow from the class, so classes that can meet in one program have objects that can.
llvm::Expected<tfcompile::Job> MakeJob(const TfcompileArguments& arguments) {
  llvm::Expected<tfcompile::ClassName> name = tfcompile::ClassName::Parse(arguments.cpp_class);
  if (!name) return name.takeError();
  CompileOptions options = {.name = name->Mangled(),
                            .instances = arguments.multithreading,
                            .verify = arguments.common.verify};
  if (!arguments.IsTfcompile()) {
    return tfcompile::Job{
        .cpp_class = {.name = *name, .entry_point = options.name, .has_names = true},
        .naming = tfcompile::Naming::kPrefixed,
        .paths = tfcompile::Paths::WithPrefix(arguments.output_prefix),
        .options = options};
  }
  if (!tfcompile::IsIdentifier(arguments.entry_point)) {
    return llvm::createStringError("--entry_point '" + arguments.entry_point +
                                   "' must be a C identifier");
  }
  options.name += "_" + arguments.entry_point;
  return tfcompile::Job{.cpp_class = {.name = *name,
                                      .entry_point = arguments.entry_point,
                                      .has_names = arguments.gen_name_to_index},
                        .paths = {.header = arguments.out_header,
                                  .object = arguments.out_function_object,
                                  .metadata_object = arguments.out_metadata_object,
                                  .constants_object = arguments.out_constant_buffers_object,
                                  .session_module = arguments.out_session_module},
                        .options = options};
}

// It has one machine.
llvm::Expected<Request> MakeTfcompileRequest(const TfcompileArguments& arguments) {
  Arguments common = arguments.common;
  if (common.target.empty()) common.target = llvm::sys::getProcessTriple();
  if (llvm::StringRef(common.cpu).contains(',')) {
    return llvm::createStringError("--target_cpu '" + common.cpu + "' must be one name");
  }
  llvm::Expected<Request> request = MakeRequest(common);
  if (!request) return request;
  request->load.bindings.tensorflow.signature = arguments.signature;
  for (const auto& [name, sizes] : request->load.dimensions) {
    if (sizes.size() > 1)
      return llvm::createStringError("a class needs one size for --dim " + name);
    request->load.bindings.dimensions[name] = sizes.front();
  }
  if (arguments.target_features.empty()) return request;
  if (request->machines.front()->getTargetTriple().isArch32Bit()) {
    return llvm::createStringError("--target_features needs an x86-64 or AArch64 target");
  }
  auto machine = tfcompile::WithFeatures(*request->machines.front(), arguments.target_features);
  if (!machine) return machine.takeError();
  request->machines.front() = std::move(*machine);
  return request;
}

ExitStatus Refuse(llvm::Error error, ExitStatus status, llvm::raw_ostream& errors) {
  errors << "graphcc: error: " << llvm::toString(std::move(error)) << "\n";
  return status;
}

ExitStatus PrintFetchNodes(llvm::StringRef config, llvm::raw_ostream& errors) {
  llvm::Expected<std::vector<std::string>> nodes = ListFetchNodes(config);
  if (!nodes) return Refuse(nodes.takeError(), ExitStatus::kBadInput, errors);
  llvm::outs() << llvm::join(*nodes, ",");
  return ExitStatus::kSuccess;
}

ExitStatus Run(const TfcompileArguments& arguments, llvm::raw_ostream& errors) {
  if (arguments.dump_fetch_nodes) return PrintFetchNodes(arguments.common.config, errors);
  llvm::Expected<tfcompile::Job> job = MakeJob(arguments);
  if (!job) return Refuse(job.takeError(), ExitStatus::kBadUsage, errors);
  llvm::Expected<Request> request = MakeTfcompileRequest(arguments);
  if (!request) return Refuse(request.takeError(), ExitStatus::kBadUsage, errors);

  Session session(arguments.model, errors);
  mlir::FailureOr<Model> model = session.LoadModel(request->load.bindings);
  if (failed(model) ||
      failed(tfcompile::CompileToClass(std::move(*model), *request->machines.front(), *job))) {
    return ExitStatus::kBadInput;
  }
  return ExitStatus::kSuccess;
}

}  // namespace

ExitStatus RunTfcompile(const TfcompileArguments& arguments) {
  if (!arguments.IsTfcompile()) return Run(arguments, llvm::errs());
  std::string messages;
  llvm::raw_string_ostream stream(messages);
  const bool succeeded = Run(arguments, stream) == ExitStatus::kSuccess;
  llvm::errs() << (succeeded ? "" : kInvalidArguments) << messages;
  return succeeded ? ExitStatus::kSuccess : ExitStatus::kBadInput;
}

}  // namespace graphcc
