#include "compiler/frontends/xla/text/attributes.h"

#include <cstdint>
#include <optional>
#include <string>

#include "compiler/frontends/xla/dot_algorithms.h"
#include "compiler/frontends/xla/text/values.h"
#include "compiler/frontends/xla/text/windows.h"
#include "hlo/ir/ops.h"
#include "llvm/ADT/STLExtras.h"

namespace graphcc::xla {
namespace {

using Op = Instruction;

// The text spells StableHLO's enumerators in either case, and some with a prefix.
template <typename Enum>
int32_t ParseEnum(Scanner& in, llvm::StringRef prefix = "") {
  llvm::StringRef word = in.PeekWord();
  word.consume_front(prefix);
  const std::optional<Enum> value = hlo::symbolizeEnum<Enum>(word.upper());
  if (!value) in.FailExpecting("a value that this attribute can take");
  in.Word();
  return value ? static_cast<int32_t>(*value) : 0;
}

std::string ParseStringOrRaw(Scanner& in) {
  return in.Peek().starts_with("\"") ? in.String() : in.RawValue().str();
}

// Parses into the list that `kPath`, a chain of mutable_ accessors, leads to.
template <auto kFirst, auto... kRest>
auto* Follow(auto* message) {
  if constexpr (sizeof...(kRest) == 0) {
    return (message->*kFirst)();
  } else {
    return Follow<kRest...>((message->*kFirst)());
  }
}
template <auto... kPath>
void Integers(Scanner& in, Op& op) {
  ParseIntegers(in, Follow<kPath...>(&op));
}
template <auto kList>
constexpr auto kOfGather = Integers<&Op::mutable_gather_dimensions, kList>;
template <auto kList>
constexpr auto kOfScatter = Integers<&Op::mutable_scatter_dimensions, kList>;
template <auto kList>
constexpr auto kOfDot = Integers<&Op::mutable_dot_dimensions, kList>;
template <auto kList>
constexpr auto kOfRaggedDot = Integers<&Op::mutable_ragged_dot_dimensions, kList>;

// Hands what the scanner's `kRead` gives to the instruction's `kSet`.
template <auto kSet, auto kRead = &Scanner::Integer>
void Field(Scanner& in, Op& op) {
  (op.*kSet)((in.*kRead)());
}
template <auto kSet>
constexpr auto kFlag = Field<kSet, &Scanner::Boolean>;

template <auto kSet>
void SolveFlag(Scanner& in, Op& op) {
  (op.mutable_triangular_solve_options()->*kSet)(in.Boolean());
}

void ParseLower(Scanner& in, Op& op) {
  op.mutable_cholesky_options()->set_lower(in.Boolean());
  op.mutable_triangular_solve_options()->set_lower(op.cholesky_options().lower());
}

void ParseTransposeKind(Scanner& in, Op& op) {
  op.mutable_triangular_solve_options()->set_transpose_a(ParseEnum<hlo::TransposeKind>(in));
}

void ParseIndexVectorDim(Scanner& in, Op& op) {
  op.mutable_gather_dimensions()->set_index_vector_dim(in.Integer());
  op.mutable_scatter_dimensions()->set_index_vector_dim(op.gather_dimensions().index_vector_dim());
}

void ParsePrecisions(Scanner& in, Op& op) {
  in.List("{}", [&] {
    op.mutable_precision_config()->add_operand_precision(ParseEnum<hlo::Precision>(in));
  });
}

void ParseAlgorithm(Scanner& in, Op& op) {
  if (op.opcode() == "rng-bit-generator") {
    return op.set_rng_algorithm(ParseEnum<hlo::RngAlgorithm>(in, "rng_"));
  }
  for (const auto [index, algorithm] : llvm::enumerate(kDotAlgorithms)) {
    if (in.AcceptWord(algorithm.name)) return op.mutable_precision_config()->set_algorithm(index);
  }
  in.FailExpecting("a dot algorithm");
}

// {{0,1},{2,3}}, or [2,2]<=[4], or the axes of a mesh.
void ParseReplicaGroups(Scanner& in, Op& op) {
  if (in.Peek().starts_with("{")) {
    return in.List("{}",
                   [&] { ParseIntegers(in, op.add_replica_groups()->mutable_replica_ids()); });
  }
  if (!in.Accept("[")) {
    op.set_mesh_replica_groups(in.RawValue().str());
    if (in.Peek().starts_with("{")) in.RawValue();
    return;
  }
  op.mutable_iota_replica_groups()->set_group_count(in.Integer());
  in.Expect(",");
  op.mutable_iota_replica_groups()->set_group_size(in.Integer());
  in.Expect("]");
  in.RawValue();
}

void ParseSourceTargetPairs(Scanner& in, Op& op) {
  in.List("{}", [&] {
    SourceTarget* pair = op.add_source_target_pairs();
    in.Expect("{");
    pair->set_source(in.Integer());
    in.Expect(",");
    pair->set_target(in.Integer());
    in.Expect("}");
  });
}

void ParseOperandLayouts(Scanner& in, Op& op) {
  op.set_constrain_layout(true);
  in.List("{}", [&] { ParseShape(in, op.add_operand_shapes_with_layout()); });
}

void ParseFrontendAttributes(Scanner& in, Op& op) {
  in.Record([&](llvm::StringRef key) {
    FrontendAttributes::Entry* entry = op.mutable_frontend_attributes()->add_entries();
    entry->set_key(key.str());
    entry->set_value(ParseStringOrRaw(in));
  });
}

void ParseMetadata(Scanner& in, Op& op) {
  Metadata* metadata = op.mutable_metadata();
  in.Record([&](llvm::StringRef key) {
    if (key == "op_name") return metadata->set_op_name(in.String());
    if (key == "source_file") return metadata->set_source_file(in.String());
    if (key == "source_line") return metadata->set_source_line(in.Integer32());
    if (key == "stack_frame_id") return metadata->set_stack_frame_id(in.Integer32());
    in.RawValue();
  });
}

struct Attribute {
  llvm::StringLiteral name;
  void (*parse)(Scanner&, Op&);
};

// clang-format off
constexpr Attribute kAttributes[] = {
    {"metadata", ParseMetadata},
    {"dimensions", Integers<&Op::mutable_dimensions>},
    {"index", Field<&Op::set_tuple_index>},
    {"iota_dimension", Field<&Op::add_dimensions>},
    {"direction", [](Scanner& in, Op& op) { op.set_comparison_direction(in.Word().str()); }},
    {"type", [](Scanner& in, Op& op) { op.set_comparison_type(in.Word().str()); }},
    {"exponent_bits", Field<&Op::set_exponent_bits, &Scanner::Integer32>},
    {"mantissa_bits", Field<&Op::set_mantissa_bits, &Scanner::Integer32>},

    {"slice", ParseSlice},
    {"padding", ParsePadding},
    {"dynamic_slice_sizes", Integers<&Op::mutable_dynamic_slice_sizes>},
    {"slice_sizes", Integers<&Op::mutable_gather_slice_sizes>},
    {"offset_dims", kOfGather<&GatherDimensions::mutable_offset_dims>},
    {"collapsed_slice_dims", kOfGather<&GatherDimensions::mutable_collapsed_slice_dims>},
    {"start_index_map", kOfGather<&GatherDimensions::mutable_start_index_map>},
    {"operand_batching_dims", kOfGather<&GatherDimensions::mutable_operand_batching_dims>},
    {"start_indices_batching_dims",
     kOfGather<&GatherDimensions::mutable_start_indices_batching_dims>},
    {"update_window_dims", kOfScatter<&ScatterDimensions::mutable_update_window_dims>},
    {"inserted_window_dims", kOfScatter<&ScatterDimensions::mutable_inserted_window_dims>},
    {"scatter_dims_to_operand_dims",
     kOfScatter<&ScatterDimensions::mutable_scatter_dims_to_operand_dims>},
    {"input_batching_dims", kOfScatter<&ScatterDimensions::mutable_input_batching_dims>},
    {"scatter_indices_batching_dims",
     kOfScatter<&ScatterDimensions::mutable_scatter_indices_batching_dims>},
    {"index_vector_dim", ParseIndexVectorDim},
    {"indices_are_sorted", kFlag<&Op::set_indices_are_sorted>},
    {"unique_indices", kFlag<&Op::set_unique_indices>},

    {"lhs_batch_dims", kOfDot<&DotDimensions::mutable_lhs_batch>},
    {"rhs_batch_dims", kOfDot<&DotDimensions::mutable_rhs_batch>},
    {"lhs_contracting_dims", kOfDot<&DotDimensions::mutable_lhs_contracting>},
    {"rhs_contracting_dims", kOfDot<&DotDimensions::mutable_rhs_contracting>},
    {"lhs_ragged_dims", kOfRaggedDot<&RaggedDotDimensions::mutable_lhs_ragged>},
    {"rhs_group_dims", kOfRaggedDot<&RaggedDotDimensions::mutable_rhs_group>},
    {"operand_precision", ParsePrecisions},
    {"algorithm", ParseAlgorithm},
    {"window", ParseWindow},
    {"dim_labels", ParseDimensionLabels},
    {"feature_group_count", Field<&Op::set_feature_group_count>},
    {"batch_group_count", Field<&Op::set_batch_group_count>},

    {"is_stable", kFlag<&Op::set_is_stable>},
    {"k", Field<&Op::set_k>},
    {"largest", kFlag<&Op::set_largest>},
    {"num_carries", Field<&Op::set_num_carries>},
    {"is_reverse", kFlag<&Op::set_is_reverse>},
    {"is_associative", [](Scanner& in, Op& op) { op.set_is_associative(in.Boolean() ? 1 : 2); }},

    {"fft_type", [](Scanner& in, Op& op) { op.set_fft_type(ParseEnum<hlo::FftType>(in)); }},
    {"fft_length", Integers<&Op::mutable_fft_length>},
    {"epsilon", Field<&Op::set_epsilon, &Scanner::Float>},
    {"feature_index", Field<&Op::set_feature_index>},
    {"distribution",
     [](Scanner& in, Op& op) { op.set_distribution(ParseEnum<hlo::RngDistribution>(in, "rng_")); }},
    {"lower", ParseLower},
    {"left_side", SolveFlag<&TriangularSolveOptions::set_left_side>},
    {"unit_diagonal", SolveFlag<&TriangularSolveOptions::set_unit_diagonal>},
    {"transpose_a", ParseTransposeKind},

    {"replica_groups", ParseReplicaGroups},
    {"source_target_pairs", ParseSourceTargetPairs},

    {"custom_call_target", [](Scanner& in, Op& op) { op.set_custom_call_target(in.String()); }},
    {"custom_call_has_side_effect", kFlag<&Op::set_custom_call_has_side_effect>},
    {"api_version", [](Scanner& in, Op& op) {
       op.set_custom_call_api_version(ParseEnum<hlo::CustomCallApiVersion>(in));
     }},
    {"backend_config", [](Scanner& in, Op& op) { op.set_backend_config(ParseStringOrRaw(in)); }},
    {"operand_layout_constraints", ParseOperandLayouts},
    {"output_to_operand_aliasing",
     [](Scanner& in, Op& op) { ParseAliases(in, op.mutable_output_operand_aliasing()); }},
    {"frontend_attributes", ParseFrontendAttributes},
};

// Hints to XLA's passes, which change no value on one device.
constexpr llvm::StringLiteral kIgnoredAttributes[] = {
    "channel_id", "constrain_layout", "control-predecessors", "domain", "execution_thread",
    "inferred_dimension", "is_composite", "kind", "origin", "parameter_replication",
    "result_accuracy", "schedule", "sharding", "statistics", "use_global_device_ids",
};
// clang-format on

}  // namespace

void ParseAttribute(Scanner& in, llvm::StringRef name, Instruction& instruction) {
  for (const Attribute& attribute : kAttributes) {
    if (attribute.name == name) return attribute.parse(in, instruction);
  }
  if (!llvm::is_contained(kIgnoredAttributes, name)) instruction.set_unknown_attribute(name.str());
  in.RawValue();
}

void ParseAliases(Scanner& in, google::protobuf::RepeatedPtrField<Alias>* aliases) {
  in.List("{}", [&] {
    Alias* alias = aliases->Add();
    ParseIntegers(in, alias->mutable_output_path());
    in.Expect(":");
    const bool parenthesized = in.Accept("(");
    alias->set_input(in.Integer());
    if (!parenthesized) return;
    in.Expect(",");
    ParseIntegers(in, alias->mutable_input_path());
    if (in.Accept(",")) in.Word("may-alias or must-alias");
    in.Expect(")");
  });
}

}  // namespace graphcc::xla
