// The `hlo` dialect: what a plan for execution needs and StableHLO cannot say.

include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/OpBase.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Plan_Dialect : Dialect {
  let name = "hlo";
  let cppNamespace = "::graphcc::hlo";
  let useDefaultAttributePrinterParser = 1;
}

def Plan_OutputAttr : AttrDef<Plan_Dialect, "Output"> {
  let mnemonic = "output";
  let summary = "the caller's buffer for one of the results";
  let parameters = (ins "int64_t":$index);
  let assemblyFormat = "`<` $index `>`";
}

def Plan_WorkspaceAttr : AttrDef<Plan_Dialect, "Workspace"> {
  let mnemonic = "workspace";
  let summary = "a byte offset into the workspace";
  let parameters = (ins "int64_t":$offset);
  let assemblyFormat = "`<` $offset `>`";
}

def Plan_RowBlocksAttr : AttrDef<Plan_Dialect, "RowBlocks"> {
  let mnemonic = "row_blocks";
  let summary = "how the leading dimensions of a kernel's results are cut into tasks";
  let description = [{
    Those dimensions are seen as `slabs` of `rows` each. A task is `block` rows of one slab, or what
    is left at its end.
  }];
  let parameters = (ins "int64_t":$slabs, "int64_t":$rows, "int64_t":$block);
  let assemblyFormat = "`<` $slabs `,` $rows `,` $block `>`";
  let extraClassDeclaration = [{
    int64_t getAllRows() const { return getSlabs() * getRows(); }
    int64_t getBlocksPerSlab() const { return (getRows() + getBlock() - 1) / getBlock(); }
  }];
}

class Plan_Op<string mnemonic, list<Trait> traits = []>
    : Op<Plan_Dialect, mnemonic, traits # [Pure]>;

def Plan_UnfoldOp : Plan_Op<"unfold"> {
  let summary = "Views a tensor as its sliding windows";
  let description = [{
    Each of `dimensions` comes to count window positions, and gains a trailing dimension that counts
    the window's taps. For one dimension, `result[p, k] = operand[p * stride + k * dilation]`.

    - unfold_c1: there is one stride, dilation and trailing dimension for each of `dimensions`.
    - unfold_c2: every window lies inside the operand.
  }];
  let arguments = (ins
    AnyStaticShapeTensor:$operand,
    DenseI64ArrayAttr:$dimensions,
    DenseI64ArrayAttr:$strides,
    DenseI64ArrayAttr:$dilations);
  let results = (outs AnyStaticShapeTensor:$result);
  let assemblyFormat = [{
    $operand `dims` $dimensions `strides` $strides `dilations` $dilations attr-dict `:`
    functional-type(operands, results)
  }];
  let hasVerifier = 1;
}

def Plan_PackedDotOp : Plan_Op<"packed_dot"> {
  let summary = "A dot whose right operand is laid out in panels of columns";
  let description = [{
    `rhs` has the shape [batch..., panel, contracted..., panel width], and the result
    [batch..., free dimensions of lhs..., column]. Column `n` is lane `n % width` of panel
    `n / width`. The last panel is filled up with columns that the result leaves out. `rhs` may lack
    leading batch dimensions, and is then the same all along them.

    - packed_dot_c1: the shapes agree in this way.
  }];
  let arguments = (ins
    AnyStaticShapeTensor:$lhs,
    AnyStaticShapeTensor:$rhs,
    DenseI64ArrayAttr:$batch_dimensions,
    DenseI64ArrayAttr:$contracting_dimensions);
  let results = (outs AnyStaticShapeTensor:$result);
  let assemblyFormat = [{
    $lhs `,` $rhs `batch` $batch_dimensions `contract` $contracting_dimensions attr-dict `:`
    functional-type(operands, results)
  }];
  let extraClassDeclaration = [{
    ::llvm::SmallVector<int64_t> getFreeDimensions();
    int64_t getRhsBatchSize();
  }];
  let hasVerifier = 1;
}

def Plan_FusionOp : Plan_Op<"fusion", [IsolatedFromAbove, SingleBlock]> {
  let summary = "Ops that run as one kernel, storing nothing but their results";
  let description = [{
    The body's last op is the root. If it updates in place, its destinations are the first operands.
    The body yields the root's results, and then any *side results*: values of other ops, which are
    stored as the root asks for their elements. Further results are scratch memory for the kernel.

    A *row group* is a fusion of fusions. It takes a block of rows through all of them before it
    starts on the next. The group and its members have `row_blocks`: see RowBlocks.

    An `unrolled` fusion holds any ops on small tensors, loops and branches included, and yields any
    of their values. It is emitted element by element, and other passes do not look inside.

    - fusion_c1: the body takes the operands, and yields the results, the root's first.
  }];
  let arguments = (ins
    Variadic<AnyStaticShapeTensor>:$inputs,
    OptionalAttr<Plan_RowBlocksAttr>:$row_blocks,
    UnitAttr:$unrolled);
  let results = (outs Variadic<AnyStaticShapeTensor>);
  let regions = (region SizedRegion<1>:$computation);
  let assemblyFormat = "`(` $inputs `)` attr-dict `:` functional-type(operands, results) $computation";
  let extraClassDeclaration = [{
    ::mlir::OperandRange getYielded() { return getBody()->getTerminator()->getOperands(); }
    ::mlir::Operation* getRoot() { return getBody()->getTerminator()->getPrevNode(); }

    ::mlir::OperandRange getRootResults();
    ::mlir::OperandRange getSideResults() {
      return getYielded().drop_front(getRootResults().size());
    }
    bool isRowGroup() { return ::mlir::isa<FusionOp>(getRoot()); }

    // The op that picks the emitter: see IsHero. The root if there is none.
    ::mlir::Operation* getHero();
  }];
  let hasVerifier = 1;
}

def Plan_YieldOp : Plan_Op<"yield", [Terminator, HasParent<"FusionOp">]> {
  let arguments = (ins Variadic<AnyStaticShapeTensor>:$values);
  let assemblyFormat = "$values attr-dict `:` type($values)";
}

def Plan_ExchangeOp : Plan_Op<"exchange"> {
  let summary = "Stages of a sorting network, applied in place to each row";
  let description = [{
    An element is a tuple with one word from each operand, and tuples are in lexicographic order.
    The stage with mask `m` puts the smaller of elements `i` and `i ^ m` first, wherever both exist.
    Words are signed integers. A lone word may also be a float that is normal and positive.

    - exchange_c1: operands and results are matrices of one type.
    - exchange_c2: each mask is a power of two or one less, and pairs some elements of a row.
  }];
  let arguments = (ins Variadic<AnyStaticShapeTensor>:$words, DenseI64ArrayAttr:$masks);
  let results = (outs Variadic<AnyStaticShapeTensor>);
  let assemblyFormat = "$words `masks` $masks attr-dict `:` functional-type(operands, results)";
  let hasVerifier = 1;
}

def Plan_RestoreTiesOp : Plan_Op<"restore_ties", [SingleBlock]> {
  let summary = "Turns sorted keys back into the elements that they came from, in place";
  let description = [{
    The key of an element is itself or one of the scalar `substitutes`. In each row, the run of keys
    that equal a substitute becomes the `elements` that have that key, in their order. `ranks` maps
    a scalar to two unsigned integers that ascend with the rows: one for it, and one for its key.

    - restore_ties_c1: the keys, the elements and the result are matrices of one type.
  }];
  let arguments = (ins
    AnyStaticShapeTensor:$keys,
    AnyStaticShapeTensor:$elements,
    Variadic<AnyStaticShapeTensor>:$substitutes);
  let results = (outs AnyStaticShapeTensor:$result);
  let regions = (region SizedRegion<1>:$ranks);
  let assemblyFormat = "`(` operands `)` attr-dict `:` functional-type(operands, results) $ranks";
  let hasVerifier = 1;
}

def Plan_DftOp : Plan_Op<"dft"> {
  let summary = "A short Fourier transform along the middle one of three dimensions";
  let description = [{
    `roots[k]` holds the two parts of `exp(-2 pi i k / n)`, where `n` is the length. A complex tensor
    is two real ones. From two `parts` to two results is the forward transform; from one to two
    gives coefficients 0 to `n / 2` of a real signal; and from two to one is the inverse of that,
    times `n`. Exchanging the parts before and after the forward transform gives its inverse.

    - dft_c1: the shapes agree in this way, and a real signal has an even length.
  }];
  let arguments = (ins Variadic<AnyStaticShapeTensor>:$parts, AnyStaticShapeTensor:$roots);
  let results = (outs Variadic<AnyStaticShapeTensor>);
  let assemblyFormat = "$parts `roots` $roots attr-dict `:` functional-type(operands, results)";
  let extraClassDeclaration = [{
    int64_t getLength() { return getRoots().getType().getDimSize(0); }
    bool isFromReal() { return getParts().size() == 1; }
    bool isToReal() { return getNumResults() == 1; }
  }];
  let hasVerifier = 1;
}

def Plan_AccumulateOp : Plan_Op<"accumulate", [SameVariadicOperandSize, SingleBlock]> {
  let summary = "Running totals along the middle one of three dimensions";
  let description = [{
    The reducer is as in `stablehlo.reduce`, and gets what comes earlier first. It is associative.

    - accumulate_c1: each input has rank 3, a scalar initial value, and a result of its own type.
  }];
  let arguments = (ins
    Variadic<AnyStaticShapeTensor>:$inputs,
    Variadic<AnyStaticShapeTensor>:$init_values);
  let results = (outs Variadic<AnyStaticShapeTensor>);
  let regions = (region SizedRegion<1>:$reducer);
  let assemblyFormat = "`(` operands `)` attr-dict `:` functional-type(operands, results) $reducer";
  let hasVerifier = 1;
}

def Plan_CopyOp : Plan_Op<"copy", [SameOperandsAndResultType]> {
  let summary = "The same tensor in another buffer";
  let arguments = (ins AnyStaticShapeTensor:$operand);
  let results = (outs AnyStaticShapeTensor:$result);
  let assemblyFormat = "$operand attr-dict `:` type($result)";
}
