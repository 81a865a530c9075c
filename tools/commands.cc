#include "tools/commands.h"

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "compiler/arrays/array_files.h"
#include "compiler/compile.h"
#include "compiler/custom_ops/library.h"
#include "compiler/custom_ops/loaded_kernels.h"
#include "compiler/custom_ops/reader.h"
#include "compiler/interface/header.h"
#include "compiler/loading/entries.h"
#include "compiler/loading/prepare.h"
#include "compiler/output_files.h"
#include "compiler/report/page.h"
#include "compiler/running/benchmark.h"
#include "compiler/running/check.h"
#include "compiler/running/profile.h"
#include "compiler/running/run.h"
#include "tools/gen_ops.h"
#include "tools/insight.h"
#include "tools/printing.h"
#include "tools/request.h"

namespace graphcc {
namespace {

using Entries = llvm::MutableArrayRef<LoadedEntry>;

constexpr char kFixingShapes[] = "fixing shapes";

std::vector<EntryModel> TakeModels(Entries entries) {
  std::vector<EntryModel> models;
  for (LoadedEntry& entry : entries)
    models.push_back({entry.name, entry.path, std::move(entry.model)});
  return models;
}

mlir::LogicalResult PrepareEntry(const Request& request, LoadedEntry& entry, Insight& insight) {
  insight.progress().Show(kFixingShapes);
  return Prepare(entry.model, entry.bindings, *request.load.ops);
}

RunOptions RunOptionsOf(const Request& request) {
  return {request.Machines(), request.options, request.arguments.threads};
}

mlir::LogicalResult CompileCommand(const Request& request, Entries entries, Insight& insight) {
  for (auto [i, entry] : llvm::enumerate(entries)) {
    const Bindings& bindings = entry.bindings;
    const bool stays_as_imported = request.options.product == Product::kStablehlo &&
                                   bindings.shapes.empty() && bindings.dimensions.empty() &&
                                   bindings.constants.empty() &&
                                   bindings.gradients.inputs.empty() && !entry.model.deferred_body;
    if (!stays_as_imported && failed(entry.Blame(PrepareEntry(request, entry, insight)))) {
      return mlir::failure();
    }
    if (failed(insight.NoteReady(i, entry))) return mlir::failure();
  }
  auto compilation = Compile(TakeModels(entries), request.Machines(), request.options);
  if (failed(compilation)) return mlir::failure();
  insight.progress().Hide();
  mlir::MLIRContext& context = entries.front().session->context();
  std::vector<OutputFile> files = {{request.arguments.output, compilation->file->getBuffer()}};
  if (request.header_path.empty()) return Reported(context, WriteFiles(files));

  const std::string header = GenerateHeader(compilation->interface);
  files.push_back({request.header_path, header});
  std::vector<llvm::StringRef> weights;
  if (compilation->weights) {
    weights = compilation->weights->Pieces();
    files.push_back({.path = request.arguments.weights, .more = weights});
  }
  std::string page;
  if (!request.arguments.report.empty()) {
    insight.inspection().NoteInterface(compilation->interface);
    page = report::RenderPage(insight.inspection());
    files.push_back({request.arguments.report, page});
  }
  if (failed(Reported(context, WriteFiles(files)))) return mlir::failure();
  PrintSummary(request, compilation->interface);
  return mlir::success();
}

mlir::LogicalResult RunOnceCommand(const Request& request, LoadedEntry& entry, const Arrays& inputs,
                                   Insight& insight) {
  const Arguments& arguments = request.arguments;
  mlir::MLIRContext& context = entry.session->context();
  const Signature signature = entry.model.GetSignature();
  std::optional<Checker> checker;
  const RunOptions options = RunOptionsOf(request);
  if (arguments.check) {
    checker.emplace(entry.model, CheckOptions{options, request.load.ops, arguments.tolerance});
  }
  const auto run = arguments.backend == "interpreter" ? Interpret : RunCompiled;
  const mlir::FailureOr<Arrays> outputs = run(std::move(entry.model), inputs, options);
  if (failed(outputs)) return mlir::failure();
  insight.progress().Hide();
  if (!arguments.output.empty()) {
    auto file = Reported(context, EncodeOutputs(signature.outputs, *outputs));
    if (failed(file) ||
        failed(Reported(context, WriteFiles(OutputFile{arguments.output, *file})))) {
      return mlir::failure();
    }
  }
  if (!checker) return mlir::success();
  const mlir::FailureOr<Agreement> agreement = checker->Check(inputs, *outputs);
  if (failed(agreement)) return mlir::failure();
  insight.progress().Hide();
  PrintAgreement(*agreement, arguments.output == "-" ? llvm::errs() : llvm::outs());
  return mlir::success();
}

mlir::LogicalResult BenchCommand(const Request& request, LoadedEntry& entry, Arrays inputs) {
  mlir::MLIRContext& context = entry.session->context();
  if (inputs.empty()) inputs = SampleInputs(entry.model.GetSignature());
  auto executable = CompileAndLoad(std::move(entry.model), inputs, RunOptionsOf(request));
  if (failed(executable)) return mlir::failure();
  const Seconds duration(request.arguments.seconds / (request.options.profile ? 2 : 1));
  auto latency = Reported(context, MeasureLatency(*executable, duration));
  if (failed(latency)) return mlir::failure();
  PrintLatency(*latency);
  if (!request.options.profile) return mlir::success();
  auto profile = Reported(context, MeasureProfile(*executable, duration));
  if (failed(profile)) return mlir::failure();
  PrintProfile(*profile);
  return mlir::success();
}

mlir::LogicalResult InspectCommand(const Request& request, Entries entries, Insight& insight) {
  const Arguments& arguments = request.arguments;
  report::Inspection& inspection = insight.inspection();
  const auto print = [&](const Model& model) {
    insight.progress().Hide();
    if (!arguments.json) PrintModel(model);
  };
  for (auto [i, entry] : llvm::enumerate(entries)) {
    inspection.NoteModel(i, entry.name, entry.path, entry.model);
  }
  for (auto [i, entry] : llvm::enumerate(entries)) {
    insight.progress().Hide();
    if (!entry.name.empty() && !arguments.json) llvm::outs() << "entry " << entry.name << "\n";
    // A model that cannot be specialised yet is shown too, since that tells which flags it needs.
    const bool has_open_inputs =
        llvm::any_of(entry.model.GetSignature().inputs,
                     [](const Port& input) { return !input.type.hasStaticShape(); });
    if (has_open_inputs) print(entry.model);
    if (failed(PrepareEntry(request, entry, insight)) || failed(insight.NoteReady(i, entry))) {
      return mlir::failure();
    }
    print(entry.model);
  }
  auto interface = PlanInterface(TakeModels(entries), request.Machines(), request.options);
  if (failed(interface)) return mlir::failure();
  insight.progress().Hide();
  inspection.NoteInterface(*interface);
  if (!arguments.json) {
    PrintMemory(*interface);
    for (auto [i, entry] : llvm::enumerate(entries)) PrintWork(entry.name, *inspection.work(i));
  }
  if (arguments.report.empty()) return mlir::success();
  return Reported(entries.front().session->context(),
                  WriteFiles(OutputFile{arguments.report, report::RenderPage(inspection)}));
}

llvm::Error LoadCustomOps(Request& request) {
  auto definitions = custom_ops::ReadDefinitions(request.arguments.ops);
  if (!definitions) return definitions.takeError();
  request.load.ops = std::make_shared<custom_ops::Library>(std::move(*definitions));
  return custom_ops::LoadKernelLibraries(request.arguments.kernels);
}

ExitStatus RefuseUsage(const llvm::Twine& message) {
  llvm::errs() << "graphcc: error: " << message << "\n";
  return ExitStatus::kBadUsage;
}

ExitStatus StatusOf(mlir::LogicalResult result) {
  return succeeded(result) ? ExitStatus::kSuccess : ExitStatus::kBadInput;
}

// `run` and `bench` compile one entry, to the code that it has among the others.
ExitStatus CallEntry(const Request& request, Entries entries, Insight& insight) {
  insight.progress().Hide();
  const Arguments& arguments = request.arguments;
  const auto names = llvm::map_to_vector(entries, [](const LoadedEntry& entry) {
    return entry.name.empty() ? llvm::StringRef(kMainFunction) : llvm::StringRef(entry.name);
  });
  const size_t index =
      arguments.entry.empty() ? 0 : llvm::find(names, arguments.entry) - names.begin();
  if (index == names.size()) {
    return RefuseUsage("there is no entry '" + arguments.entry + "'; there are " +
                       llvm::join(names, ", "));
  }
  LoadedEntry& entry = entries[index];
  const bool is_run = arguments.command == "run";
  if (is_run && arguments.inputs.empty() && !entry.model.GetSignature().inputs.empty()) {
    return RefuseUsage("the model has inputs, so --inputs is required");
  }
  const auto call = [&]() -> mlir::LogicalResult {
    insight.progress().Show(kFixingShapes);
    const mlir::FailureOr<Arrays> inputs =
        PrepareForInputs(entry.model, entry.bindings, *request.load.ops, arguments.inputs);
    if (failed(inputs) || failed(insight.NoteReady(0, entry))) return mlir::failure();
    return is_run ? RunOnceCommand(request, entry, *inputs, insight)
                  : BenchCommand(request, entry, *inputs);
  };
  return StatusOf(entry.Blame(call()));
}

ExitStatus LoadAndRun(Request& request, Insight& insight) {
  if (llvm::Error error = LoadCustomOps(request)) {
    Session session(request.load.models.front().path, *request.load.errors, request.load.listener);
    return StatusOf(Reported(session.context(), std::move(error)));
  }
  insight.progress().Show("reading the model");
  mlir::FailureOr<std::vector<LoadedEntry>> entries = LoadEntries(request.load);
  if (failed(entries)) return ExitStatus::kBadInput;
  request.options.shares_weights = entries->size() > 1;
  const std::string& command = request.arguments.command;
  if (command == "compile") return StatusOf(CompileCommand(request, *entries, insight));
  if (command == "inspect") return StatusOf(InspectCommand(request, *entries, insight));
  return CallEntry(request, *entries, insight);
}

}  // namespace

ExitStatus RunCommand(const Arguments& arguments) {
  if (arguments.command == "gen-ops") return GenerateOps(arguments);
  llvm::Expected<Request> request = MakeRequest(arguments);
  if (!request) return RefuseUsage(llvm::toString(request.takeError()));
  Insight insight(*request);
  const ExitStatus status = LoadAndRun(*request, insight);
  insight.progress().Hide();
  if (arguments.json) {
    const llvm::json::Value facts = insight.inspection().ToJson(/*with_plans=*/false);
    llvm::outs() << llvm::formatv("{0:2}\n", facts);
  }
  return status;
}

}  // namespace graphcc
