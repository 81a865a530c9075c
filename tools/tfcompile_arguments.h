// The command lines of tfcompile and of saved_model_cli aot_compile_cpu.

#pragma once

#include <optional>
#include <string>
#include <variant>

#include "tools/arguments.h"

namespace graphcc {

// The flags of either, as they were typed. docs/tfcompile.md says what they mean.
struct TfcompileArguments {
  bool IsTfcompile() const { return common.command == "tfcompile"; }

  Arguments common;  // Those that graphcc's own commands have too.
  std::string model;
  std::string signature;
  std::string cpp_class;
  bool multithreading = false;

  std::string entry_point = "entry";
  std::string target_features;
  std::string out_header = "out.h";
  std::string out_function_object = "out_model.o";
  std::string out_metadata_object = "out_helper.o";
  std::string out_constant_buffers_object;
  std::string out_session_module;
  bool gen_name_to_index = false;
  bool dump_fetch_nodes = false;

  std::string output_prefix;
};

// How tfcompile begins a complaint.
inline constexpr char kInvalidArguments[] = "INVALID ARGUMENTS: ";

// Gives nothing unless the program's name or its first argument asks for one of the two. Gives an
// exit status where it has printed help, or a complaint.
std::optional<std::variant<TfcompileArguments, ExitStatus>> ParseTfcompileArguments(int argc,
                                                                                    char** argv);

}  // namespace graphcc
