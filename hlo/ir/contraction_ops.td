// Sums of products. The result's element type is free: it is the left operand's unless a builder
// is given a result type. All of them share one constraint:
//
// - contraction_c1: the operands' element types may differ, as JAX leaves them for XLA to promote.
//   The result is complex if either is, and is no integer if only one is a float.

include "hlo/ir/base.td"

def Hlo_DotGeneralOp : Hlo_InferredOp<"dot_general", [Pure]> {
  let summary = "Batched product of two tensors over their contracting dimensions";
  let description = [{
    The result has the batching dimensions, then the free ones of `lhs`, then those of `rhs`.

    - dot_general_c1: an operand's batching and contracting dimensions are distinct and in range.
    - dot_general_c2: the operands' batching dimensions pair up, with equal sizes.
    - dot_general_c3: the operands' contracting dimensions pair up, with equal sizes.
    - dot_general_c4: `precision_config` has at most one entry per operand.
    - dot_general_c5: the counts in `algorithm` are positive.
  }];
  let arguments = (ins
    Hlo_Tensor:$lhs,
    Hlo_Tensor:$rhs,
    Hlo_DotDimensionNumbersAttr:$dot_dimension_numbers,
    OptionalAttr<Hlo_PrecisionConfigAttr>:$precision_config,
    OptionalAttr<Hlo_DotAlgorithmAttr>:$algorithm);
  let results = (outs Hlo_Tensor:$result);
  let builders = [
    OpBuilder<(ins "::mlir::Value":$lhs, "::mlir::Value":$rhs, "DotDimensionNumbersAttr":$dims), [{
      build($_builder, $_state, lhs, rhs, dims, nullptr, nullptr);
    }]>,
    OpBuilder<(ins "::mlir::Type":$result, "::mlir::Value":$lhs, "::mlir::Value":$rhs,
                   "DotDimensionNumbersAttr":$dims), [{
      build($_builder, $_state, result, lhs, rhs, dims, nullptr, nullptr);
    }]>,
  ];
  let assemblyFormat = [{
    $lhs `,` $rhs `,` custom<DotDimensions>($dot_dimension_numbers) ``
    custom<DotOptions>($precision_config, $algorithm) attr-dict `:`
    functional-type(operands, results)
  }];
  let extraClassDeclaration = [{
    // The dimensions that are neither batching nor contracting, in order.
    ::llvm::SmallVector<int64_t> getLhsFreeDimensions();
    ::llvm::SmallVector<int64_t> getRhsFreeDimensions();
  }];
}

def Hlo_DotOp : Hlo_InferredOp<"dot", [Pure]> {
  let summary = "Product of vectors or matrices";
  let description = [{
    - dot_c1: each operand has rank 1 or 2.
    - dot_c2: the last dimension of `lhs` and the first of `rhs` have one size.
    - dot_c3: `precision_config` has at most one entry per operand.
  }];
  let arguments = (ins
    Hlo_Tensor:$lhs, Hlo_Tensor:$rhs, OptionalAttr<Hlo_PrecisionConfigAttr>:$precision_config);
  let results = (outs Hlo_Tensor:$result);
  let assemblyFormat = [{
    $lhs `,` $rhs `` custom<DotOptions>($precision_config) attr-dict `:`
    functional-type(operands, results)
  }];
}

def Hlo_ConvolutionOp : Hlo_InferredOp<"convolution", [Pure]> {
  let summary = "Product of a kernel with each position of a window that slides over an input";
  let description = [{
    - convolution_c1: the dimension numbers name each dimension of `lhs`, `rhs` and the result once.
    - convolution_c2: the window is valid (window.h), and spans the spatial dimensions.
    - convolution_c3: the group counts are positive, and at least one of them is 1.
    - convolution_c4: the input has `feature_group_count` times the kernel's input features.
    - convolution_c5: `batch_group_count` divides the batch, and both counts the output features.
    - convolution_c6: `precision_config` has at most one entry per operand.
  }];
  let arguments = (ins
    Hlo_Tensor:$lhs,
    Hlo_Tensor:$rhs,
    OptionalAttr<DenseI64ArrayAttr>:$window_strides,
    OptionalAttr<I64ElementsAttr>:$padding,
    OptionalAttr<DenseI64ArrayAttr>:$lhs_dilation,
    OptionalAttr<DenseI64ArrayAttr>:$rhs_dilation,
    OptionalAttr<DenseBoolArrayAttr>:$window_reversal,
    Hlo_ConvDimensionNumbersAttr:$dimension_numbers,
    Hlo_I64Attr:$feature_group_count,
    Hlo_I64Attr:$batch_group_count,
    OptionalAttr<Hlo_PrecisionConfigAttr>:$precision_config);
  let results = (outs Hlo_Tensor:$result);
  let builders = [
    // The window's sizes are ignored: they are the kernel's.
    OpBuilder<(ins "::mlir::Value":$lhs, "::mlir::Value":$rhs, "const Window&":$window,
                   "ConvDimensionNumbersAttr":$dims, CArg<"int64_t", "1">:$feature_group_count,
                   CArg<"int64_t", "1">:$batch_group_count,
                   CArg<"::mlir::Type", "nullptr">:$result_element)>,
  ];
  let assemblyFormat = [{
    `(` operands `)` `dim_numbers` `=` custom<ConvDimensions>($dimension_numbers) `,` `window` `=`
    custom<ConvWindow>($window_strides, $padding, $lhs_dilation, $rhs_dilation, $window_reversal)
    attr-dict `:` functional-type(operands, results)
  }];
  let extraClassDeclaration = [{
    // One entry per spatial dimension.
    Window getWindow();
    // The dimensions of the kernel that are read backwards.
    ::llvm::SmallVector<int64_t> getReversedKernelDimensions();
  }];
}

def Hlo_DynamicConvOp : Hlo_InferredOp<"dynamic_conv", [Pure]> {
  let summary = "A convolution whose padding is an operand";
  let description = [{
    The constraints are those of `convolution`.
  }];
  let arguments = (ins
    Hlo_Tensor:$lhs,
    Hlo_Tensor:$rhs,
    Hlo_IntegerTensor:$padding,
    OptionalAttr<DenseI64ArrayAttr>:$window_strides,
    OptionalAttr<DenseI64ArrayAttr>:$lhs_dilation,
    OptionalAttr<DenseI64ArrayAttr>:$rhs_dilation,
    OptionalAttr<DenseBoolArrayAttr>:$window_reversal,
    Hlo_ConvDimensionNumbersAttr:$dimension_numbers,
    Hlo_I64Attr:$feature_group_count,
    Hlo_I64Attr:$batch_group_count,
    OptionalAttr<Hlo_PrecisionConfigAttr>:$precision_config);
  let results = (outs Hlo_Tensor:$result);
}
