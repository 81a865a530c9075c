#include "tools/commands.h"

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "compiler/arrays/array_files.h"
#include "compiler/benchmark.h"
#include "compiler/compile.h"
#include "compiler/custom_ops/attach_gradients.h"
#include "compiler/custom_ops/bind_calls.h"
#include "compiler/custom_ops/loaded_kernels.h"
#include "compiler/custom_ops/reader.h"
#include "compiler/executable.h"
#include "compiler/gradients/gradients.h"
#include "compiler/input_shapes.h"
#include "compiler/interface/header.h"
#include "compiler/interpret.h"
#include "compiler/output_files.h"
#include "compiler/profile.h"
#include "compiler/session.h"
#include "tools/gen_ops.h"
#include "tools/reports.h"
#include "tools/request.h"

namespace graphcc {
namespace {

using Arrays = std::vector<hlo::Literal>;

mlir::FailureOr<Executable> CompileAndLoad(const Request& request, Model model,
                                           const Arrays& inputs) {
  mlir::MLIRContext& context = *model.module->getContext();
  auto compilation = Compile(std::move(model), request.Machines(), request.options);
  if (failed(compilation)) return mlir::failure();
  return Reported(context,
                  Executable::Load(std::move(*compilation), request.arguments.threads, inputs));
}

mlir::FailureOr<Arrays> Execute(const Request& request, Model model, const Arrays& inputs) {
  if (request.arguments.backend == "interpreter") {
    return Interpret(std::move(model), inputs, request.options.verify);
  }
  mlir::MLIRContext& context = *model.module->getContext();
  auto executable = CompileAndLoad(request, std::move(model), inputs);
  if (failed(executable) || failed(Reported(context, executable->Invoke()))) return mlir::failure();
  return Reported(context, executable->Outputs());
}

mlir::LogicalResult SpecializeAndDifferentiate(const Request& request, Model& model,
                                               const Arrays& inputs) {
  const Platform& platform = request.bindings.platform;
  const auto bind = [&] {
    return custom_ops::BindCalls(*model.module, *request.ops, platform.name);
  };
  custom_ops::MarkEffects(*model.module, *request.ops);
  if (failed(Specialize(model, inputs)) || failed(bind())) return mlir::failure();
  GradientOptions gradients = request.bindings.gradients;
  if (gradients.inputs.empty()) return mlir::success();
  if (failed(custom_ops::AttachGradients(*model.module, *request.ops, gradients)) ||
      failed(AppendGradients(model, gradients, platform))) {
    return mlir::failure();
  }
  return bind();  // The gradients may call custom ops too.
}

mlir::FailureOr<Arrays> ReadGivenInputs(const Request& request, const Model& model,
                                        Surplus surplus) {
  if (request.arguments.inputs.empty()) return Arrays();
  return Reported(*model.module.get().getContext(),
                  ReadInputs(request.arguments.inputs, model.GetSignature().inputs, surplus));
}

// Fixes the model's shapes, to those of the arrays that the user gave if there are any.
mlir::FailureOr<Arrays> ReadInputsAndSpecialize(const Request& request, Model& model) {
  // Cotangents become inputs only once the outputs' shapes are known.
  const bool gains_inputs = request.bindings.gradients.cotangents;
  mlir::FailureOr<Arrays> inputs =
      ReadGivenInputs(request, model, gains_inputs ? Surplus::kAllowed : Surplus::kRefused);
  if (failed(inputs) || failed(SpecializeAndDifferentiate(request, model, *inputs))) {
    return mlir::failure();
  }
  return gains_inputs ? ReadGivenInputs(request, model, Surplus::kRefused) : inputs;
}

mlir::LogicalResult CompileCommand(const Request& request, Model model,
                                   mlir::MLIRContext& context) {
  const Bindings& bindings = request.bindings;
  const bool stays_as_imported = request.options.product == Product::kStablehlo &&
                                 bindings.shapes.empty() && bindings.dimensions.empty() &&
                                 bindings.constants.empty() && bindings.gradients.inputs.empty() &&
                                 !model.deferred_body;
  if (!stays_as_imported && failed(SpecializeAndDifferentiate(request, model, {}))) {
    return mlir::failure();
  }
  auto compilation = Compile(std::move(model), request.Machines(), request.options);
  if (failed(compilation)) return mlir::failure();
  OutputFile output = {request.arguments.output, compilation->file->getBuffer()};
  if (request.header_path.empty()) return Reported(context, WriteFiles(output));

  std::string header = GenerateHeader(compilation->interface);
  if (failed(Reported(context, WriteFiles({output, {request.header_path, header}})))) {
    return mlir::failure();
  }
  PrintSummary(request, compilation->interface);
  return mlir::success();
}

mlir::LogicalResult RunOnceCommand(const Request& request, Model model,
                                   mlir::MLIRContext& context) {
  mlir::FailureOr<Arrays> inputs = ReadInputsAndSpecialize(request, model);
  if (failed(inputs)) return mlir::failure();
  Signature signature = model.GetSignature();
  mlir::FailureOr<Arrays> outputs = Execute(request, std::move(model), *inputs);
  if (failed(outputs)) return mlir::failure();
  auto file = Reported(context, EncodeOutputs(signature.outputs, *outputs));
  if (failed(file)) return mlir::failure();
  return Reported(context, WriteFiles(OutputFile{request.arguments.output, *file}));
}

mlir::LogicalResult BenchCommand(const Request& request, Model model, mlir::MLIRContext& context) {
  mlir::FailureOr<Arrays> inputs = ReadInputsAndSpecialize(request, model);
  if (failed(inputs)) return mlir::failure();
  if (inputs->empty()) inputs = SampleInputs(model.GetSignature());
  auto executable = CompileAndLoad(request, std::move(model), *inputs);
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

mlir::LogicalResult InspectCommand(const Request& request, Model model,
                                   mlir::MLIRContext& /*context*/) {
  // A model that cannot be specialised yet is shown too, since that tells which flags it needs.
  const bool has_open_inputs = llvm::any_of(
      model.GetSignature().inputs, [](const Port& input) { return !input.type.hasStaticShape(); });
  if (has_open_inputs) PrintModel(model);
  if (failed(SpecializeAndDifferentiate(request, model, {}))) return mlir::failure();
  PrintModel(model);
  auto interface = PlanInterface(std::move(model), request.Machines(), request.options);
  if (failed(interface)) return mlir::failure();
  PrintMemory(*interface);
  return mlir::success();
}

llvm::Error LoadCustomOps(Request& request) {
  auto definitions = custom_ops::ReadDefinitions(request.arguments.ops);
  if (!definitions) return definitions.takeError();
  request.ops = std::make_shared<custom_ops::Library>(std::move(*definitions));
  return custom_ops::LoadKernelLibraries(request.arguments.kernels);
}

ExitStatus RefuseUsage(const llvm::Twine& message) {
  llvm::errs() << "graphcc: error: " << message << "\n";
  return ExitStatus::kBadUsage;
}

}  // namespace

ExitStatus RunCommand(const Arguments& arguments) {
  if (arguments.command == "gen-ops") return GenerateOps(arguments);
  llvm::Expected<Request> request = MakeRequest(arguments);
  if (!request) return RefuseUsage(llvm::toString(request.takeError()));
  Session session(arguments.model, llvm::errs());
  if (failed(Reported(session.context(), LoadCustomOps(*request)))) return ExitStatus::kBadInput;
  mlir::FailureOr<Model> model = session.LoadModel(request->bindings, request->ops);
  if (failed(model)) return ExitStatus::kBadInput;
  if (arguments.command == "run" && arguments.inputs.empty() &&
      !model->GetSignature().inputs.empty()) {
    return RefuseUsage("the model has inputs, so --inputs is required");
  }
  auto command = llvm::StringSwitch<decltype(&CompileCommand)>(arguments.command)
                     .Case("compile", CompileCommand)
                     .Case("run", RunOnceCommand)
                     .Case("bench", BenchCommand)
                     .Default(InspectCommand);
  return succeeded(command(*request, std::move(*model), session.context())) ? ExitStatus::kSuccess
                                                                            : ExitStatus::kBadInput;
}

}  // namespace graphcc
