#include "tools/tfcompile_arguments.h"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <functional>
#include <iostream>
#include <span>
#include <vector>

#include "tools/usage.h"

namespace graphcc {
namespace {

using Words = std::vector<std::string>;
using Parsed = std::variant<TfcompileArguments, ExitStatus>;

constexpr char kThreadsFlag[] = "--xla_cpu_multi_thread_eigen";
constexpr char kIgnored[] = "Accepted, with no effect";

constexpr char kXlaFlags[] =
    "Flags that start with --xla_ are accepted, here and in XLA_FLAGS.\n\n";

constexpr char kTfcompileExamples[] = R"(Examples:
  graphcc tfcompile --graph=graph.pb --config=config.pbtxt --cpp_class=my::Model
  graphcc tfcompile --config=config.pbtxt --dump_fetch_nodes)";

constexpr char kSavedModelExamples[] = R"(Examples:
  graphcc aot_compile_cpu --dir net --tag_set serve --cpp_class Net \
  --output_prefix out/net)";

std::string NotEmpty(const std::string& value) { return value.empty() ? "it is empty" : ""; }

void AddCommonFlags(CLI::App& app, TfcompileArguments& arguments) {
  app.option_defaults()->take_last()->always_capture_default();
  Arguments& common = arguments.common;
  common.target = "x86_64-pc-linux";
  app.add_option("--cpp_class", arguments.cpp_class, "The class, as in outer::inner::Name");
  app.add_option("--target_triple", common.target,
                 "The system and processor family to compile for");
  app.add_option("--target_cpu", common.cpu, "One of LLVM's names, or native; default: baseline");
  app.add_option("--shape", common.shapes, "Fix the shape of an input")
      ->type_name("NAME=1x3x8")
      ->take_all();
  app.add_option("--dim", common.dimensions, "Fix a symbolic dimension")
      ->type_name("NAME=SIZE")
      ->take_all();
  app.add_flag("--verify", common.verify, "Check the compiler's IR after each step")
      ->envname("GRAPHCC_VERIFY");
  app.add_option("--vmodule")->group(kIgnored);
}

void AddTfcompileFlags(CLI::App& app, TfcompileArguments& arguments) {
  app.description("Compiles a TensorFlow graph to an object file and a C++ class.");
  app.add_option("--graph", arguments.model, "A GraphDef, binary or text");
  app.add_option("--config", arguments.common.config, "A tf2xla.Config, binary or text")
      ->required()
      ->check(NotEmpty);
  app.add_option("--entry_point", arguments.entry_point, "In the symbols and the include guard");
  app.add_option("--target_features", arguments.target_features, "Such as +avx2,+fma");
  app.add_option("--out_header", arguments.out_header, "The class");
  app.add_option("--out_function_object,--out_object", arguments.out_function_object,
                 "The code and the weights");
  app.add_option("--out_metadata_object", arguments.out_metadata_object, "An empty object");
  app.add_option("--out_constant_buffers_object", arguments.out_constant_buffers_object,
                 "An empty object");
  app.add_option("--out_session_module", arguments.out_session_module, "An empty file");
  app.add_flag("--gen_name_to_index", arguments.gen_name_to_index, "Let the class look up names");
  app.add_flag("--dump_fetch_nodes", arguments.dump_fetch_nodes, "Print the fetch nodes and stop");
  app.add_flag(kThreadsFlag, arguments.multithreading, "Let the class use threads");
  for (const char* flag : {"--debug_info", "--debug_info_path_begin_marker", "--mlir_components",
                           "--sanitize_abilists_dataflow"}) {
    app.add_option(flag)->group(kIgnored);
  }
  for (const char* flag : {"--gen_program_shape", "--experimental_quantize", "--sanitize_dataflow",
                           "--use_xla_nanort_runtime"}) {
    app.add_flag(flag)->group(kIgnored);
  }
  app.callback([&arguments] {
    if (arguments.dump_fetch_nodes) return;
    if (arguments.model.empty()) throw CLI::RequiredError("--graph");
    if (arguments.cpp_class.empty()) throw CLI::RequiredError("--cpp_class");
  });
}

void AddSavedModelFlags(CLI::App& app, TfcompileArguments& arguments) {
  using CLI::detail::split;
  using CLI::detail::to_lower;
  const auto add = [&](const char* flag, const char* help,
                       const std::function<void(const std::string&)>& read) {
    return app.add_option_function(flag, read, help);
  };
  Arguments& common = arguments.common;
  arguments.signature = "serving_default";
  app.description("Compiles a signature of a SavedModel to an object file and a C++ class.");
  app.get_option("--cpp_class")->required();
  app.add_option("--dir", arguments.model, "The SavedModel")->required();
  add("--tag_set", "The graph's tags, with commas", [&](const std::string& tags) {
    if (!tags.empty()) common.tags = split(tags, ',');
  })->required();
  app.add_option("--output_prefix", arguments.output_prefix, "Of PREFIX.h, PREFIX.o and the rest")
      ->required()
      ->check(NotEmpty);
  app.add_option("--signature_def_key", arguments.signature, "The signature")->check(NotEmpty);
  app.add_option("--checkpoint_path", common.checkpoint, "Default: DIR/variables/variables");
  add("--variables_to_feed", "Nodes, with commas, or all; the rest are frozen",
      [&](const std::string& nodes) {
        if (!nodes.empty()) common.variables = split(to_lower(nodes) == "all" ? "all" : nodes, ',');
      });
  add("--multithreading", "On unless f, false or 0; default: False", [&](const std::string& text) {
    const std::string word = to_lower(text);
    arguments.multithreading = word != "f" && word != "false" && word != "0";
  });
}

// Leaves out the XLA flags that `app` lacks. CLI11 would take the word after "--flag=" as its
// value, so that becomes two words.
Words Tidy(std::span<const std::string> words, const CLI::App& app) {
  Words tidy;
  for (const std::string& word : words) {
    const std::string flag = word.substr(0, word.find('='));
    if (flag.starts_with("--xla_") && app.get_option_no_throw(flag) == nullptr) continue;
    if (flag.starts_with("--") && word == flag + "=") {
      tidy.insert(tidy.end(), {flag, ""});
    } else {
      tidy.push_back(word);
    }
  }
  return tidy;
}

Words FlagsFromEnvironment() {
  const char* text = std::getenv("XLA_FLAGS");
  Words words = CLI::detail::split_up(text == nullptr ? "" : text);
  std::erase_if(words, [](const std::string& word) { return !word.starts_with(kThreadsFlag); });
  return words;
}

Parsed Parse(const std::string& command, const std::string& program,
             std::span<const std::string> flags) {
  TfcompileArguments arguments;
  arguments.common.command = command;
  const bool is_tfcompile = arguments.IsTfcompile();
  CLI::App app("", program);
  AddCommonFlags(app, arguments);
  (is_tfcompile ? AddTfcompileFlags : AddSavedModelFlags)(app, arguments);
  app.footer(std::string(kXlaFlags) + (is_tfcompile ? kTfcompileExamples : kSavedModelExamples));
  app.failure_message([&](const CLI::App*, const CLI::Error& error) {
    return (is_tfcompile ? kInvalidArguments : "graphcc: error: ") + Explain(app, error);
  });

  Words words = FlagsFromEnvironment();
  words.insert(words.end(), flags.begin(), flags.end());
  words = Tidy(words, app);
  std::ranges::reverse(words);  // As CLI11 wants them.
  try {
    app.parse(words);
  } catch (const CLI::ParseError& error) {
    if (app.exit(error, is_tfcompile ? std::cerr : std::cout) == 0) return ExitStatus::kSuccess;
    return is_tfcompile ? ExitStatus::kBadInput : ExitStatus::kBadUsage;
  }
  return arguments;
}

}  // namespace

std::optional<Parsed> ParseTfcompileArguments(int argc, char** argv) {
  if (argc == 0) return std::nullopt;
  const std::string program = std::filesystem::path(argv[0]).filename();
  const Words words(argv + 1, argv + argc);
  if (program == "tfcompile") return Parse(program, program, words);

  const std::string command = words.empty() ? "" : words.front();
  if (command == "tfcompile" || command == "aot_compile_cpu") {
    return Parse(command, program + " " + command, std::span(words).subspan(1));
  }
  if (program != "saved_model_cli" && program != "saved_model_cli3") return std::nullopt;
  if (command == "--help" || command == "-h") {
    return Parse("aot_compile_cpu", program + " aot_compile_cpu", words);
  }
  std::cerr << "graphcc: error: of saved_model_cli's commands, there is only aot_compile_cpu\n"
               "  note: 'graphcc inspect DIR' shows a model, and 'graphcc run' runs it\n";
  return ExitStatus::kBadUsage;
}

}  // namespace graphcc
