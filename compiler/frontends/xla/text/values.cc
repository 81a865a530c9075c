#include "compiler/frontends/xla/text/values.h"

#include <string>

#include "compiler/frontends/limits.h"
#include "compiler/frontends/xla/shapes.h"
#include "hlo/literal/literal.h"
#include "hlo/literal/scalar.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"

namespace graphcc::xla {
namespace {

// The body of a computation may also follow a shape, and it begins with a name.
bool AtLayout(Scanner& in) {
  llvm::StringRef rest = in.Peek();
  if (!rest.consume_front("{")) return false;
  rest = SkipSpaceAndComments(rest);
  return !rest.empty() && (llvm::isDigit(rest[0]) || rest[0] == ':' || rest[0] == '}');
}

void ParseLayout(Scanner& in, Layout* layout) {
  in.Expect("{");
  while (in.ok() && !in.Accept("}")) {
    if (!in.Accept(":")) {
      layout->add_minor_to_major(in.Integer());
      in.Accept(",");
    } else if (const llvm::StringRef details = in.RawValue(); details.contains("T(")) {
      layout->add_tiles(details.str());
    }
  }
}

void ParseArrayShape(Scanner& in, Shape* shape) {
  const ElementType* element = FindElementType(in.PeekWord());
  if (element == nullptr) return in.FailExpecting("a shape, such as f32[2,3]");
  in.Word();
  shape->set_element_type(element->code);
  in.List("[]", [&] {
    const bool unbounded = in.Accept("?");
    shape->add_is_dynamic_dimension(unbounded || in.Accept("<="));
    shape->add_dimensions(unbounded ? 0 : in.Integer());
  });
  if (AtLayout(in)) ParseLayout(in, shape->mutable_layout());
}

void ParseNestedShape(Scanner& in, Shape* shape, int depth) {
  if (!in.Peek().starts_with("(")) return ParseArrayShape(in, shape);
  if (depth == kMaxTupleDepth) {
    return in.Fail("tuples are nested more than " + llvm::Twine(kMaxTupleDepth) + " deep");
  }
  shape->set_element_type(kTuple);
  in.List("()", [&] { ParseNestedShape(in, shape->add_tuple_shapes(), depth + 1); });
}

uint64_t ParseIntegerBits(Scanner& in, const hlo::ScalarType& type) {
  const llvm::StringRef word = in.PeekWord();
  int64_t as_signed = 0;
  uint64_t as_unsigned = 0;
  const bool fits =
      type.is_signed()
          ? !word.getAsInteger(10, as_signed) && llvm::isIntN(type.width(), as_signed)
          : !word.getAsInteger(10, as_unsigned) && llvm::isUIntN(type.width(), as_unsigned);
  if (!fits) in.FailExpecting("an integer within the range of the constant's type");
  in.Word();
  return type.is_signed() ? as_signed : as_unsigned;
}

// A NaN may spell out its fraction: -nan(0x400001).
uint64_t ParseFloatBits(Scanner& in, const hlo::ScalarType& type) {
  const bool negative_nan = in.AcceptWord("-nan");
  if (!negative_nan && !in.AcceptWord("nan")) return type.FromFloat(in.Float()).bits;
  const llvm::fltSemantics& semantics = type.semantics();
  const bool negative = negative_nan && llvm::APFloat::semanticsHasSignedRepr(semantics);
  const uint64_t bits = llvm::APFloat::getNaN(semantics, negative).bitcastToAPInt().getZExtValue();
  if (!in.AcceptAdjacent("(")) return bits;
  const auto mask =
      llvm::maskTrailingOnes<uint64_t>(llvm::APFloat::semanticsPrecision(semantics) - 1);
  uint64_t fraction = 0;
  if (in.PeekWord().getAsInteger(0, fraction) || fraction == 0 || fraction > mask) {
    in.FailExpecting("the fraction of a NaN");
  }
  in.Word();
  in.Expect(")");
  return (bits & ~mask) | fraction;
}

hlo::Scalar ParseElement(Scanner& in, const hlo::ScalarType& type) {
  if (type.is_bool()) return {uint64_t{in.Boolean()}};
  if (type.is_integer()) return {ParseIntegerBits(in, type)};
  if (type.is_float()) return {ParseFloatBits(in, type)};
  hlo::Scalar number;
  in.Expect("(");
  number.bits = ParseFloatBits(in, type);
  in.Expect(",");
  number.imag_bits = ParseFloatBits(in, type);
  in.Expect(")");
  return number;
}

void OpenBrace(Scanner& in) {
  in.Expect("{");
  if (!in.Peek().starts_with("...")) return;
  in.Fail(
      "the constant was printed as {...}, without its values. Print the module with "
      "as_hlo_text(print_large_constants=True) in JAX, or dump it with "
      "--xla_dump_large_constants=true, or give graphcc the binary HloModuleProto");
}

// Calls `element` at each element, and checks that the braces around them have the given sizes.
void ParseNestedLists(Scanner& in, llvm::ArrayRef<int64_t> sizes,
                      llvm::function_ref<void()> element) {
  if (sizes.empty()) return element();
  OpenBrace(in);
  llvm::SmallVector<int64_t> counts = {0};  // The items so far in each open list.
  while (in.ok() && !counts.empty()) {
    const size_t dimension = counts.size() - 1;
    const llvm::StringRef start = in.Peek();
    if (in.Accept("}")) {
      if (const int64_t count = counts.pop_back_val(); count != sizes[dimension]) {
        in.FailAt(start, "dimension " + llvm::Twine(dimension) + " has size " +
                             llvm::Twine(sizes[dimension]) + ", but this list has " +
                             llvm::Twine(count) + " items");
      }
      continue;
    }
    if (counts.back()++ > 0) in.Expect(",");
    if (counts.size() == sizes.size()) {
      element();
    } else {
      OpenBrace(in);
      counts.push_back(0);
    }
  }
}

void ParseArrayLiteral(Scanner& in, const Shape& shape, mlir::MLIRContext& context,
                       std::string* bytes) {
  const ElementType* element = FindElementType(shape.element_type());
  if (element == nullptr || element->elements == nullptr) {
    in.RawValue();  // The importer refuses the type by name.
    return;
  }
  const mlir::Type element_type = element->make(&context);
  const hlo::ScalarType type(element_type);
  const int64_t element_bytes = hlo::ElementBytes(element_type);
  int64_t count = 0;
  ParseNestedLists(in, AsArray(shape.dimensions()), [&] {
    bytes->resize(bytes->size() + element_bytes);
    type.Store(ParseElement(in, type), {bytes->data(), bytes->size()}, count++);
  });
}

}  // namespace

void ParseIntegers(Scanner& in, IntegerList* list) {
  in.List("{}", [&] { list->Add(in.Integer()); });
}

bool AtShape(Scanner& in) {
  return in.Peek().starts_with("(") || in.Peek().substr(in.PeekWord().size()).starts_with("[");
}

void ParseShape(Scanner& in, Shape* shape) { ParseNestedShape(in, shape, 0); }

void ParseLiteral(Scanner& in, const Shape& shape, mlir::MLIRContext& context, Literal* literal) {
  if (shape.element_type() != kTuple) {
    return ParseArrayLiteral(in, shape, context, literal->mutable_row_major_elements());
  }
  if (in.Peek().starts_with("{")) OpenBrace(in);
  in.Expect("(");
  for (const Shape& element : shape.tuple_shapes()) {
    if (literal->tuple_literals_size() > 0) in.Expect(",");
    // Older releases repeat each element's shape.
    if (!in.Peek().starts_with("(") && AtShape(in)) {
      in.Word();
      in.List("[]", [&] { in.Integer(); });
    }
    ParseLiteral(in, element, context, literal->add_tuple_literals());
  }
  in.Expect(")");
}

}  // namespace graphcc::xla
