#include "compiler/frontends/onnx/signature.h"

#include <string>

#include "compiler/frontends/deferred_body.h"
#include "compiler/frontends/limits.h"
#include "compiler/frontends/onnx/body.h"
#include "compiler/frontends/onnx/lowering/site.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Unicode.h"

namespace graphcc::onnx {
namespace {

constexpr size_t kMaxDimensionBytes = 200;

// A `dim_param` is free text. Arithmetic is kept, and anything else becomes a word for --dim.
std::string SpellDimension(llvm::StringRef text) {
  const auto is_alphabetic = [](char c) { return llvm::isAlpha(c) || !llvm::isASCII(c); };
  const auto is_letter = [&](char c) { return is_alphabetic(c) || llvm::isDigit(c) || c == '_'; };
  if (text.size() > kMaxDimensionBytes || llvm::none_of(text, is_alphabetic)) return "";
  const bool is_printable = llvm::sys::unicode::columnWidthUTF8(text) >= 0;
  if (!llvm::isASCII(text) && !is_printable) return "";
  const bool is_arithmetic = text.find_first_of("+*/(") != text.npos || text.contains(" - ");
  if (is_arithmetic) {
    const auto is_known = [&](char c) {
      return is_letter(c) || llvm::StringRef(" +-*()").contains(c);
    };
    return llvm::all_of(text, is_known) ? text.str() : "";
  }
  std::string word = text.str();
  std::replace_if(word.begin(), word.end(), std::not_fn(is_letter), '_');
  return llvm::isDigit(word.front()) ? "_" + word : word;
}

// An output may declare little or nothing. Its port then has a guess until the graph is lowered.
Port DeclaredPort(const proto::ValueInfoProto& value, mlir::MLIRContext& context) {
  const proto::TypeProto::Tensor& tensor = value.type().tensor_type();
  Port port{.name = value.name()};
  hlo::Dims shape;
  for (const proto::TensorShapeProto::Dimension& dimension : tensor.shape().dim()) {
    const bool is_fixed = dimension.has_dim_value() && dimension.dim_value() >= 0;
    shape.push_back(is_fixed ? dimension.dim_value() : mlir::ShapedType::kDynamic);
    port.dimensions.push_back(SpellDimension(dimension.dim_param()));
  }
  if (!tensor.has_shape()) shape = {mlir::ShapedType::kDynamic};
  const mlir::Type element = ElementTypeForCode(tensor.elem_type(), context);
  port.type =
      mlir::RankedTensorType::get(shape, element ? element : mlir::Float32Type::get(&context));
  return port;
}

}  // namespace

mlir::OwningOpRef<mlir::ModuleOp> DeclareMain(const proto::GraphProto& graph,
                                              mlir::Location location) {
  const Body body = llvm::cantFail(MainBody(graph, {}));
  const llvm::DenseSet<llvm::StringRef> inputs(body.inputs.begin(), body.inputs.end());
  for (const auto& value :
       llvm::concat<const proto::ValueInfoProto>(graph.input(), graph.output())) {
    const int rank = value.type().tensor_type().shape().dim_size();
    if (rank <= kMaxRank) continue;
    mlir::emitError(location) << "'" << value.name() << "' has rank " << rank
                              << ", and the limit is " << kMaxRank;
    return nullptr;
  }
  Signature signature;
  for (const proto::ValueInfoProto& input : graph.input()) {
    if (!inputs.contains(input.name())) continue;
    if (!input.type().tensor_type().has_shape()) {
      mlir::emitError(location) << "input '" << input.name() << "' must declare its rank";
      return nullptr;
    }
    signature.inputs.push_back(DeclaredPort(input, *location.getContext()));
  }
  for (const proto::ValueInfoProto& output : graph.output()) {
    signature.outputs.push_back(DeclaredPort(output, *location.getContext()));
  }
  return PlaceholderModule(signature, location);
}

mlir::LogicalResult CheckOutputs(const proto::GraphProto& graph, mlir::ValueRange outputs,
                                 mlir::Location location) {
  for (auto [declared, value] : llvm::zip_equal(graph.output(), outputs)) {
    const auto type = value ? mlir::dyn_cast<mlir::RankedTensorType>(value.getType()) : nullptr;
    if (!type) {
      return mlir::emitError(location) << "output '" << declared.name() << "' is not a tensor";
    }
    const mlir::Type element =
        ElementTypeForCode(declared.type().tensor_type().elem_type(), *location.getContext());
    if (element && element != type.getElementType()) {
      return mlir::emitError(location) << "output '" << declared.name() << "' is declared to hold "
                                       << element << ", but is " << hlo::FormatType(type);
    }
  }
  return mlir::success();
}

}  // namespace graphcc::onnx
