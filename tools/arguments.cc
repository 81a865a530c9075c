#include "tools/arguments.h"

#include <CLI/CLI.hpp>

#include "tools/usage.h"

namespace graphcc {
namespace {

constexpr int kMaxThreads = 1 << 16;
constexpr double kMaxSeconds = 86400;

constexpr char kExamples[] = R"(Examples:
  graphcc compile model.mlir -o model.o
  graphcc run model.mlir --inputs in.npz --outputs out.npz
  graphcc inspect model.onnx --report model.html
  graphcc compile --help)";

constexpr char kCompileExamples[] = R"(Examples:
  graphcc compile model.mlir -o model.o --cpu x86-64-v3
  graphcc compile model.onnx -o model.a --dim batch=1,8 --report model.html
  graphcc compile saved_model/ -o model.so --backend cuda
  graphcc compile model.mlir --emit hlo -o -)";

constexpr char kRunExamples[] = R"(Examples:
  graphcc run model.mlir --inputs in.npz --outputs out.npz
  graphcc run model.onnx --inputs image.npy --check)";

constexpr char kBenchExamples[] = R"(Examples:
  graphcc bench model.mlir --threads -1
  graphcc bench model.onnx --dim batch=8 --profile)";

constexpr char kInspectExamples[] = R"(Examples:
  graphcc inspect model.onnx
  graphcc inspect model.onnx --dim batch=1 --json
  graphcc inspect model.mlir --backend cuda --report model.html)";

constexpr char kGenOpsExamples[] = R"(Examples:
  graphcc gen-ops --ops ops.pbtxt --header ops.h --python ops.py)";

// An unset shell variable should not pass for a flag that was left out.
std::string IsNotEmpty(const std::string& path) { return path.empty() ? "the path is empty" : ""; }

CLI::Option* AddPairs(CLI::App& command, const std::string& flag, const std::string& form,
                      std::vector<std::string>& pairs, const std::string& help) {
  auto check = [form](const std::string& pair) {
    size_t equals = pair.find('=');
    bool valid = equals != std::string::npos && equals > 0 && equals + 1 < pair.size();
    return valid ? "" : "'" + pair + "' does not have the form " + form;
  };
  return command.add_option(flag, pairs, help)
      ->type_name(form)
      ->allow_extra_args(false)
      ->check(check);
}

CLI::Option* AddList(CLI::App& command, const char* flag, const char* form,
                     std::vector<std::string>& values, const char* help) {
  return command.add_option(flag, values, help)
      ->type_name(form)
      ->delimiter(',')
      ->allow_extra_args(false);
}

void AddTensorFlowFlags(CLI::App& command, Arguments& arguments) {
  const auto add = [&](const char* flag, const char* form, auto& value, const char* help) {
    return command.add_option(flag, value, help)->type_name(form)->group("TensorFlow");
  };
  const auto add_list = [&](const char* flag, const char* form, auto& values, const char* help) {
    return AddList(command, flag, form, values, help)->group("TensorFlow");
  };
  CLI::Option* config = add("--config", "FILE", arguments.config, "A config of tfcompile's");
  add_list("--feed", "TENSOR,...", arguments.feeds, "The inputs, such as x or split:1")
      ->excludes(config);
  add_list("--fetch", "TENSOR,...", arguments.fetches, "The outputs")->excludes(config);
  add("--signature", "KEY", arguments.signatures, "Default: serving_default")
      ->allow_extra_args(false)
      ->excludes(config);
  add_list("--tags", "TAG,...", arguments.tags, "Choose a SavedModel's graph; default: serve");
  add("--checkpoint", "PREFIX", arguments.checkpoint, "Default: the model's own");
  add_list("--variables", "all|NODE,...", arguments.variables, "Make these variables inputs");
}

void AddGradientFlags(CLI::App& command, Arguments& arguments) {
  constexpr char kGroup[] = "Gradients";
  CLI::Option* grad = AddList(command, "--grad", "INPUT,...", arguments.grad,
                              "Append the first output's gradients for these inputs")
                          ->group(kGroup);
  AddPairs(command, "--gradient", "NAME=FILE", arguments.gradient_overrides,
           "Supply the function for a gradient override")
      ->needs(grad)
      ->group(kGroup);
  command
      .add_flag("--cotangents", arguments.cotangents,
                "Differentiate every output, with a new input for its cotangent")
      ->needs(grad)
      ->group(kGroup);
}

CLI::Option* AddOpsFlag(CLI::App& command, Arguments& arguments) {
  return command.add_option("--ops", arguments.ops, "Definitions of custom ops")
      ->type_name("FILE")
      ->allow_extra_args(false);
}

void AddGenOps(CLI::App& app, Arguments& arguments) {
  CLI::App& command =
      *app.add_subcommand("gen-ops", "Write C prototypes and Python wrappers for custom ops");
  command.footer(kGenOpsExamples)->callback([&arguments] { arguments.command = "gen-ops"; });
  AddOpsFlag(command, arguments)->required();
  command.add_option("--header", arguments.header, "Gets the kernels' prototypes")
      ->type_name("OUT.h");
  command.add_option("--python", arguments.python, "Gets the wrappers for JAX and TensorFlow")
      ->type_name("OUT.py");
}

void AddGpuFlags(CLI::App& command, Arguments& arguments) {
  constexpr char kGroup[] = "GPU";
  AddList(command, "--gpu-arch", "sm_80,...", arguments.gpu_architectures,
          "Embed machine code for these, beside PTX; default: sm_80,sm_90")
      ->group(kGroup);
  command
      .add_option("--ptxas", arguments.ptxas,
                  "What makes that code; default: that in CUDA_HOME or on PATH, if any")
      ->type_name("FILE|none")
      ->group(kGroup);
  command
      .add_flag("--allow-tf32", arguments.allow_tf32,
                "Let products of f32 round their operands, to use tensor cores")
      ->group(kGroup);
  command.add_flag("--deterministic", arguments.deterministic, "Give the same bits on every run")
      ->group(kGroup);
}

CLI::App& AddCommand(CLI::App& app, const std::string& name, const std::string& help,
                     const std::vector<std::string>& backends, Arguments& arguments) {
  CLI::App& command = *app.add_subcommand(name, help);
  command.callback([name, &arguments] { arguments.command = name; });
  command
      .add_option("MODEL", arguments.models,
                  "A file or folder, or - for standard input. Several, as NAME=PATH, are entries")
      ->required();
  command.add_option("--backend", arguments.backend, "What executes the model; default: cpu")
      ->check(OneOf(backends));
  command.add_option("--target", arguments.target, "Default: this machine")->type_name("TRIPLE");
  command
      .add_option("--cpu", arguments.cpu,
                  "Default: native; with --target, its baseline. Of a list, the object picks")
      ->type_name("NAME,...");
  AddPairs(command, "--shape", "NAME=1x3x8", arguments.shapes, "Fix the shape of an input");
  AddPairs(command, "--dim", "NAME=SIZE", arguments.dimensions,
           "Fix a symbolic dimension; a list such as 1,8 gives an entry for each");
  AddPairs(command, "--constant", "NAME=FILE.npy", arguments.constants,
           "Bind an input at compile time");
  AddPairs(command, "--alias", "IN=OUT", arguments.aliases,
           "Let an input and an output share a buffer");
  AddList(command, "--platforms", "cpu,cuda", arguments.platforms,
          "The platforms of a JAX export, in order, where its file does not list them");
  command.add_flag("--direct-convolution", arguments.direct_convolution,
                   "Never use Winograd's algorithm");
  command.add_flag("--verify", arguments.verify, "Check the compiler's IR after each step")
      ->envname("GRAPHCC_VERIFY");
  command.add_option("--dump-to", arguments.dump_to, "Keep the IR after each pass in this folder")
      ->type_name("DIR")
      ->check(IsNotEmpty);
  AddOpsFlag(command, arguments);
  AddGradientFlags(command, arguments);
  AddGpuFlags(command, arguments);
  AddTensorFlowFlags(command, arguments);
  return command;
}

void AddCallFlags(CLI::App& command, Arguments& arguments) {
  command
      .add_option("--inputs", arguments.inputs,
                  "Arrays by input name, or as arr_0, arr_1, ...; or once for each .npy file")
      ->type_name("IN.npz")
      ->allow_extra_args(false);
  command.add_option("--entry", arguments.entry, "Which of several entries; default: the first")
      ->type_name("NAME");
  command.add_option("--kernels", arguments.kernels, "A library with the kernels of custom ops")
      ->type_name("LIB.so")
      ->allow_extra_args(false);
  command.add_option("--threads", arguments.threads, "Default: 1; -1 is one per core")
      ->check(CLI::Range(-1, kMaxThreads).description(""));
}

CLI::Option* AddReportFlag(CLI::App& command, Arguments& arguments) {
  return command
      .add_option("--report", arguments.report, "Write a page on the kernels and their memory")
      ->type_name("FILE.html")
      ->check(IsNotEmpty);
}

void AddCompile(CLI::App& app, Arguments& arguments) {
  CLI::App& compile = AddCommand(app, "compile", "Write an object or a library, and its header",
                                 {"cpu", "cuda"}, arguments);
  compile
      .add_option("-o,--output", arguments.output, "OUT.o, OUT.a or OUT.so; OUT.h goes beside it")
      ->type_name("FILE")
      ->required();
  compile.add_option("--name", arguments.name, "Prefix of every symbol; default: OUT")
      ->type_name("NAME");
  compile
      .add_option("--weights", arguments.weights,
                  "Keep the weights in this file, which the object maps")
      ->type_name("FILE")
      ->check(IsNotEmpty);
  compile.add_option("--emit", arguments.emit, "Write this stage as text instead")
      ->check(OneOf({"stablehlo", "hlo", "llvm", "asm", "ptx"}));
  compile
      .add_option("--runtime", arguments.runtime,
                  "none leaves out the instance functions; the default without a system")
      ->check(OneOf({"full", "none"}));
  AddReportFlag(compile, arguments)->excludes("--emit");
  compile.footer(kCompileExamples);
}

void AddRun(CLI::App& app, Arguments& arguments) {
  CLI::App& run = AddCommand(app, "run", "Run the model once on NumPy arrays",
                             {"cpu", "cuda", "interpreter"}, arguments);
  AddCallFlags(run, arguments);
  run.add_option("--outputs", arguments.output, "Gets the outputs, in order")->type_name("OUT.npz");
  CLI::Option* check = run.add_flag("--check", arguments.check,
                                    "Compare with the interpreter; name the first op that differs");
  run.add_option("--tolerance", arguments.tolerance, "The relative error that --check allows")
      ->check(CLI::Range(0.0, 1.0).description(""))
      ->needs(check);
  run.footer(kRunExamples);
}

void AddCommands(CLI::App& app, Arguments& arguments) {
  AddCompile(app, arguments);
  AddRun(app, arguments);

  CLI::App& bench =
      AddCommand(app, "bench", "Measure the latency of one call", {"cpu", "cuda"}, arguments);
  AddCallFlags(bench, arguments);
  bench.add_option("--seconds", arguments.seconds, "How long to measure; default: 1")
      ->check(CLI::Range(0.0, kMaxSeconds).description(""));
  bench.add_flag("--profile", arguments.profile, "Also show the time of each kernel");
  bench.footer(kBenchExamples);

  CLI::App& inspect = AddCommand(
      app, "inspect", "Show the signature, ops, FLOPs and memory, and what is unsupported",
      {"cpu", "cuda"}, arguments);
  inspect.add_flag("--json", arguments.json, "Print that as JSON, even after an error");
  AddReportFlag(inspect, arguments);
  inspect.footer(kInspectExamples);

  AddGenOps(app, arguments);

  // These two are here for the help. ParseTfcompileArguments reads their flags.
  app.add_subcommand("tfcompile", "Write a C++ class for a GraphDef, as tfcompile does");
  app.add_subcommand("aot_compile_cpu", "Write one for a SavedModel, as saved_model_cli does");
}

}  // namespace

std::variant<Arguments, ExitStatus> ParseArguments(int argc, char** argv) {
  Arguments arguments;
  CLI::App app("Compiles a graph of tensor operations to an object file that needs no runtime.",
               "graphcc");
  app.require_subcommand(0, 1)->footer(kExamples);
  app.set_version_flag("--version", "graphcc " GRAPHCC_VERSION);
  app.failure_message([](const CLI::App* failed, const CLI::Error& error) {
    return "graphcc: error: " + Explain(*failed, error);
  });
  AddCommands(app, arguments);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? ExitStatus::kSuccess : ExitStatus::kBadUsage;
  }
  if (!arguments.command.empty()) return arguments;
  std::cerr << app.help();
  return ExitStatus::kBadUsage;
}

}  // namespace graphcc
