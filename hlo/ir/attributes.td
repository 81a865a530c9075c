// The attributes of both dialects, and StableHLO's two types of its own.

#ifndef GRAPHCC_HLO_IR_ATTRIBUTES_TD
#define GRAPHCC_HLO_IR_ATTRIBUTES_TD

include "hlo/ir/dialects.td"
include "hlo/ir/enums.td"
include "mlir/IR/AttrTypeBase.td"

def Hlo_TokenType : TypeDef<Stablehlo_Dialect, "Token"> {
  let mnemonic = "token";
  let summary = "token";
}

def Hlo_FutureType : TypeDef<Stablehlo_Dialect, "Future"> {
  let mnemonic = "future";
  let summary = "future";
  let parameters = (ins ArrayRefParameter<"::mlir::Type">:$types);
  let assemblyFormat = "`<` $types `>`";
}

// Written `#stablehlo<comparison_direction LT>`.
class Hlo_EnumAttr<EnumInfo info, string mnemonic> : EnumAttr<Stablehlo_Dialect, info, mnemonic>;

def Hlo_ComparisonDirectionAttr : Hlo_EnumAttr<Hlo_ComparisonDirection, "comparison_direction">;
def Hlo_ComparisonTypeAttr : Hlo_EnumAttr<Hlo_ComparisonType, "comparison_type">;
def Hlo_PrecisionAttr : Hlo_EnumAttr<Hlo_Precision, "precision">;
def Hlo_FftTypeAttr : Hlo_EnumAttr<Hlo_FftType, "fft_type">;
def Hlo_TransposeKindAttr : Hlo_EnumAttr<Hlo_TransposeKind, "transpose">;
def Hlo_RngDistributionAttr : Hlo_EnumAttr<Hlo_RngDistribution, "rng_distribution">;
def Hlo_RngAlgorithmAttr : Hlo_EnumAttr<Hlo_RngAlgorithm, "rng_algorithm">;
def Hlo_ResultAccuracyModeAttr : Hlo_EnumAttr<Hlo_ResultAccuracyMode, "result_accuracy_mode"> {
  let assemblyFormat = "`<` $value `>`";
}
def Chlo_PrecisionAttr : EnumAttr<Chlo_Dialect, Hlo_Precision, "precision">;

// Written `#stablehlo.name<field = value, ...>`. A field that is empty or zero is left out.
class Hlo_StructAttr<string name, string attrMnemonic, Dialect owner = Stablehlo_Dialect>
    : AttrDef<owner, name> {
  let mnemonic = attrMnemonic;
  let assemblyFormat = "`<` struct(params) `>`";
}

def Hlo_ListField : ArrayRefParameter<"int64_t"> {
  let defaultValue = "::llvm::SmallVector<int64_t>()";
  // Decides both whether a field has its default and whether two attributes are the same one.
  let comparator = "$_lhs.equals($_rhs)";
  let parser = "::graphcc::hlo::ParseIntegerList($_parser)";
  let printer = "::graphcc::hlo::PrintIntegerList($_printer, $_self)";
}

// A list that is printed even when it is empty.
def Hlo_RequiredListField : ArrayRefParameter<"int64_t"> {
  let parser = Hlo_ListField.parser;
  let printer = Hlo_ListField.printer;
}

def Hlo_IntegerField : DefaultValuedParameter<"int64_t", "0">;

def Hlo_ToleranceField : APFloatParameter<""> {
  let defaultValue = "::llvm::APFloat(0.0)";
  let parser = "::graphcc::hlo::ParseTolerance($_parser)";
  let printer = "$_printer.printFloat($_self)";
}

def Hlo_BooleanField : AttrParameter<"bool", ""> {
  let parser = "::graphcc::hlo::ParseBoolean($_parser)";
  let printer = [{$_printer << ($_self ? "true" : "false")}];
}

def Hlo_DotDimensionNumbersAttr : Hlo_StructAttr<"DotDimensionNumbers", "dot"> {
  let summary = "dimension numbers of a dot";
  let parameters = (ins
    Hlo_ListField:$lhs_batching_dimensions,
    Hlo_ListField:$rhs_batching_dimensions,
    Hlo_ListField:$lhs_contracting_dimensions,
    Hlo_ListField:$rhs_contracting_dimensions);
}

def Hlo_DotAlgorithmAttr : Hlo_StructAttr<"DotAlgorithm", "dot_algorithm"> {
  let summary = "algorithm of a dot";
  let parameters = (ins
    "::mlir::Type":$lhs_precision_type,
    "::mlir::Type":$rhs_precision_type,
    "::mlir::Type":$accumulation_type,
    "int64_t":$lhs_component_count,
    "int64_t":$rhs_component_count,
    "int64_t":$num_primitive_operations,
    Hlo_BooleanField:$allow_imprecise_accumulation);
}

// Written `[b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f]`.
def Hlo_ConvDimensionNumbersAttr : AttrDef<Stablehlo_Dialect, "ConvDimensionNumbers"> {
  let mnemonic = "conv";
  let summary = "dimension numbers of a convolution";
  let parameters = (ins
    "int64_t":$input_batch_dimension,
    "int64_t":$input_feature_dimension,
    Hlo_ListField:$input_spatial_dimensions,
    "int64_t":$kernel_input_feature_dimension,
    "int64_t":$kernel_output_feature_dimension,
    Hlo_ListField:$kernel_spatial_dimensions,
    "int64_t":$output_batch_dimension,
    "int64_t":$output_feature_dimension,
    Hlo_ListField:$output_spatial_dimensions);
  let extraClassDeclaration = [{
    // The transposes to [batch, spatial..., feature], and for the kernel to
    // [spatial..., input feature, output feature].
    ::llvm::SmallVector<int64_t> getInputToFeaturesLast() const;
    ::llvm::SmallVector<int64_t> getKernelToFeaturesLast() const;
    ::llvm::SmallVector<int64_t> getOutputToFeaturesLast() const;
  }];
  let hasCustomAssemblyFormat = 1;
}

def Hlo_GatherDimensionNumbersAttr : Hlo_StructAttr<"GatherDimensionNumbers", "gather"> {
  let summary = "dimension numbers of a gather";
  let parameters = (ins
    Hlo_ListField:$offset_dims,
    Hlo_ListField:$collapsed_slice_dims,
    Hlo_ListField:$operand_batching_dims,
    Hlo_ListField:$start_indices_batching_dims,
    Hlo_ListField:$start_index_map,
    Hlo_IntegerField:$index_vector_dim);
}

def Hlo_ScatterDimensionNumbersAttr : Hlo_StructAttr<"ScatterDimensionNumbers", "scatter"> {
  let summary = "dimension numbers of a scatter";
  let parameters = (ins
    Hlo_ListField:$update_window_dims,
    Hlo_ListField:$inserted_window_dims,
    Hlo_ListField:$input_batching_dims,
    Hlo_ListField:$scatter_indices_batching_dims,
    Hlo_ListField:$scatter_dims_to_operand_dims,
    Hlo_IntegerField:$index_vector_dim);
}

def Hlo_OutputOperandAliasAttr : Hlo_StructAttr<"OutputOperandAlias", "output_operand_alias"> {
  let summary = "result of a custom call that shares an operand's buffer";
  let parameters = (ins
    Hlo_RequiredListField:$output_tuple_indices,
    "int64_t":$operand_index,
    Hlo_RequiredListField:$operand_tuple_indices);
}

def Hlo_ChannelHandleAttr : Hlo_StructAttr<"ChannelHandle", "channel_handle"> {
  let summary = "channel of a collective";
  let parameters = (ins "int64_t":$handle, "int64_t":$type);
}

def Hlo_ResultAccuracyAttr : Hlo_StructAttr<"ResultAccuracy", "result_accuracy"> {
  let summary = "requested accuracy of a math function";
  let parameters = (ins
    Hlo_ToleranceField:$atol,
    Hlo_ToleranceField:$rtol,
    Hlo_IntegerField:$ulps,
    "ResultAccuracyModeAttr":$mode);
  let assemblyFormat = "`<` struct($atol, $rtol, $ulps, qualified($mode)) `>`";
}

// The encoding in `tensor<?x4xf32, #stablehlo.bounds<8, ?>>`.
def Hlo_BoundsAttr : AttrDef<Stablehlo_Dialect, "Bounds"> {
  let mnemonic = "bounds";
  let summary = "upper bounds of dynamic dimensions";
  let parameters = (ins Hlo_ListField:$bounds);
  let hasCustomAssemblyFormat = 1;
}

def Chlo_RaggedDotDimensionNumbersAttr
    : Hlo_StructAttr<"RaggedDotDimensionNumbers", "ragged_dot", Chlo_Dialect> {
  let summary = "dimension numbers of a ragged dot";
  let parameters = (ins
    Hlo_ListField:$lhs_batching_dimensions,
    Hlo_ListField:$rhs_batching_dimensions,
    Hlo_ListField:$lhs_contracting_dimensions,
    Hlo_ListField:$rhs_contracting_dimensions,
    Hlo_ListField:$lhs_ragged_dimensions,
    Hlo_ListField:$rhs_group_dimensions);
}

#endif  // GRAPHCC_HLO_IR_ATTRIBUTES_TD
