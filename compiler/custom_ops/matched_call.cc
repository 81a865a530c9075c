#include "compiler/custom_ops/matched_call.h"

#include <map>
#include <string>
#include <utility>

#include "compiler/element_types.h"
#include "hlo/ir/types.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "mlir/AsmParser/AsmParser.h"
#include "mlir/IR/Builders.h"

namespace graphcc::custom_ops {
namespace {

using llvm::Error;
using mlir::RankedTensorType;
using Shape = std::vector<int64_t>;

template <typename... Values>
Error Misfit(const char* format, Values&&... values) {
  return llvm::createStringError(llvm::formatv(format, std::forward<Values>(values)...).str());
}

class Matcher {
 public:
  Matcher(const Definition& op, mlir::MLIRContext& context) : op_(op), context_(context) {}

  llvm::Expected<MatchedCall> Match(mlir::TypeRange inputs, mlir::DictionaryAttr attributes) && {
    if (inputs.size() != op_.inputs.size()) {
      return Misfit("has {0} inputs, but its definition has {1}", inputs.size(), op_.inputs.size());
    }
    if (Error error = MatchAttributes(attributes)) return error;
    for (auto [input, type] : llvm::zip_equal(op_.inputs, inputs)) {
      if (Error error = Learn(input, type)) return error;
    }
    for (auto [input, type] : llvm::zip_equal(op_.inputs, call_.inputs)) {
      if (Error error = Check(input, type)) return error;
    }
    for (const Tensor& output : op_.outputs) {
      if (Error error = AddOutput(output)) return error;
    }
    return std::move(call_);
  }

 private:
  Error MatchAttributes(mlir::DictionaryAttr given) {
    for (const mlir::NamedAttribute item : given) {
      if (op_.FindAttribute(item.getName()) != nullptr) continue;
      const auto names = llvm::map_range(op_.attributes, [](const auto& x) { return x.name; });
      return Misfit("has the attribute '{0}', but its definition has {1}", item.getName().strref(),
                    names.empty() ? "none" : "only " + llvm::join(names, ", "));
    }
    for (const Attribute& attribute : op_.attributes) {
      const mlir::Attribute item = given.get(attribute.name);
      const auto values = item ? ReadAttribute(item, attribute) : attribute.default_value;
      if (!values && !item) {
        return Misfit("lacks the attribute '{0}', which has no default", attribute.name);
      }
      if (!values) {
        return Misfit("has {0} for the attribute '{1}', which is of type {2}", item, attribute.name,
                      attribute.TypeName());
      }
      call_.attributes.push_back(*values);
      if (attribute.kind != Attribute::Kind::kInt) continue;
      if (attribute.is_list) {
        rests_[attribute.name] = Integers(*values);
      } else {
        call_.sizes[attribute.name] = std::get<int64_t>(values->front());
      }
    }
    return Error::success();
  }

  // Gives values to the names that `input` is the first to have.
  Error Learn(const Tensor& input, mlir::Type given) {
    auto type = mlir::dyn_cast<RankedTensorType>(given);
    if (!type || !type.hasStaticShape()) return Mismatch(input, given, "a tensor of fixed shape");
    call_.inputs.push_back(type);
    if (const TypeVariable* variable = op_.FindTypeVariable(input.type)) {
      const llvm::StringRef element = ExternalTypeOf(type.getElementType()).mlir_name;
      if (!variable->types.empty() && !llvm::is_contained(variable->types, element)) {
        return Mismatch(input, type, "elements of " + llvm::join(variable->types, " or "));
      }
      elements_.emplace(input.type, type.getElementType());
    }
    if (!input.shape) return Error::success();
    const bool has_rest = llvm::any_of(*input.shape, [](const auto& x) { return x.is_rest; });
    const int64_t surplus = type.getRank() - (std::ssize(*input.shape) - (has_rest ? 1 : 0));
    if (has_rest ? surplus < 0 : surplus != 0) return Mismatch(input, type, Pattern(input));
    llvm::ArrayRef<int64_t> sizes = type.getShape();
    for (const Dimension& item : *input.shape) {
      if (item.is_rest) rests_.emplace(item.text, sizes.take_front(surplus));
      if (item.IsName()) call_.sizes.emplace(item.text, sizes.front());
      sizes = sizes.drop_front(item.is_rest ? surplus : 1);
    }
    return Error::success();
  }

  Error Check(const Tensor& input, RankedTensorType type) const {
    const std::optional<Shape> shape = input.shape ? ShapeOf(input) : type.getShape().vec();
    if (ElementOf(input) == type.getElementType() && shape == type.getShape().vec()) {
      return Error::success();
    }
    return Mismatch(input, type, Pattern(input) + Values(input));
  }

  Error AddOutput(const Tensor& output) {
    const std::optional<Shape> shape = ShapeOf(output);
    if (shape && llvm::all_of(*shape, [](int64_t size) { return size >= 0; })) {
      call_.outputs.push_back(RankedTensorType::get(*shape, ElementOf(output)));
      if (hlo::IsTensorOf(call_.outputs.back(), hlo::IsElementType)) return Error::success();
    }
    return Misfit("has no valid shape for output '{0}', which is {1}", output.name,
                  Pattern(output) + Values(output));
  }

  mlir::Type ElementOf(const Tensor& tensor) const {
    const auto found = elements_.find(tensor.type);
    return found != elements_.end() ? found->second : mlir::parseType(tensor.type, &context_);
  }

  std::optional<Shape> ShapeOf(const Tensor& tensor) const {
    Shape shape;
    for (const Dimension& item : *tensor.shape) {
      if (item.is_rest) {
        llvm::append_range(shape, rests_.at(item.text));
        continue;
      }
      const std::optional<int64_t> size = EvaluateDimension(item.text, call_.sizes);
      if (!size) return std::nullopt;
      shape.push_back(*size);
    }
    return shape;
  }

  static std::string Pattern(const Tensor& tensor) {
    return tensor.type + (tensor.shape ? FormatShape(*tensor.shape) : "");
  }

  // " with T = f32, n = 3"
  std::string Values(const Tensor& tensor) const {
    std::vector<std::string> values;
    const auto add = [&](std::string value) {
      if (!llvm::is_contained(values, value)) values.push_back(std::move(value));
    };
    if (elements_.contains(tensor.type)) {
      add(llvm::formatv("{0} = {1}", tensor.type, ElementOf(tensor)));
    }
    for (const Dimension& item : tensor.shape.value_or(std::vector<Dimension>())) {
      if (item.is_rest) {
        add(llvm::formatv(
            "{0}... = [{1:$[,]}]", item.text,
            llvm::make_range(rests_.at(item.text).begin(), rests_.at(item.text).end())));
        continue;
      }
      for (const llvm::StringRef name : VariablesIn(item.text)) {
        add(llvm::formatv("{0} = {1}", name, call_.sizes.at(name.str())));
      }
    }
    return values.empty() ? "" : " with " + llvm::join(values, ", ");
  }

  static Error Mismatch(const Tensor& input, mlir::Type given, const std::string& wanted) {
    return Misfit("has {0} for input '{1}', but its definition wants {2}", hlo::FormatType(given),
                  input.name, wanted);
  }

  const Definition& op_;
  mlir::MLIRContext& context_;
  MatchedCall call_;
  std::map<std::string, mlir::Type> elements_;
  std::map<std::string, Shape> rests_;
};

}  // namespace

llvm::Expected<MatchedCall> MatchCall(const Definition& op, mlir::TypeRange inputs,
                                      mlir::DictionaryAttr attributes) {
  return Matcher(op, *attributes.getContext()).Match(inputs, attributes);
}

// In the order of the fields that kernel_header.cc declares.
mlir::ArrayAttr KernelArguments(const Definition& op, const MatchedCall& call,
                                mlir::MLIRContext& context) {
  mlir::Builder b(&context);
  llvm::SmallVector<mlir::Attribute> fields;
  for (const RankedTensorType type :
       llvm::concat<const RankedTensorType>(call.inputs, call.outputs)) {
    fields.append({b.getUnitAttr(), b.getDenseI64ArrayAttr(type.getShape()),
                   b.getI64IntegerAttr(type.getRank()), b.getI64IntegerAttr(type.getNumElements()),
                   b.getI64IntegerAttr(ExternalTypeOf(type.getElementType()).code)});
  }
  for (const std::string& name : op.NamedDimensions()) {
    fields.push_back(b.getI64IntegerAttr(call.sizes.at(name)));
  }
  for (auto [attribute, values] : llvm::zip_equal(op.attributes, call.attributes)) {
    fields.push_back(WriteAttribute(b, values, attribute));
    if (attribute.is_list) fields.push_back(b.getI64IntegerAttr(values.size()));
  }
  return b.getArrayAttr(fields);
}

}  // namespace graphcc::custom_ops
