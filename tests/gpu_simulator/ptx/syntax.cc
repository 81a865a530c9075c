#include "tests/gpu_simulator/ptx/syntax.h"

#include <charconv>
#include <utility>

#include "tests/gpu_simulator/ptx/tokens.h"

namespace graphcc::simulator::syntax {
namespace {

class Parser {
 public:
  explicit Parser(std::string_view text) : tokens_(text) {}

  Module ParseModule() {
    Module module;
    tokens_.Expect(".version");
    tokens_.TakeWord();
    tokens_.Expect(".target");
    if (!tokens_.next().starts_with("sm_")) tokens_.Reject("an architecture");
    const std::string_view digits = tokens_.Take().substr(3);
    std::from_chars(digits.begin(), digits.end(), module.target);
    tokens_.Expect(".address_size");
    tokens_.Expect("64");
    while (!tokens_.next().empty()) {
      if (tokens_.Take(".visible") || tokens_.Take(".extern") || tokens_.Take(".weak")) continue;
      if (NextSpace()) {
        ParseDeclaration(module.variables);
      } else if (Function function = ParseFunction(); !function.body.empty()) {
        module.functions.push_back(std::move(function));
      }
    }
    return module;
  }

 private:
  std::string_view NextDirective() const {
    return tokens_.next().starts_with('.') ? tokens_.next().substr(1) : "";
  }

  std::optional<Space> NextSpace() const { return SpaceNamed(NextDirective()); }

  bool IsAtNumber() const { return tokens_.next().find_first_of("-0123456789") == 0; }

  // A float is written as its bits.
  uint64_t ParseNumber() {
    if (tokens_.Take("-")) return -ParseNumber();
    std::string_view digits = tokens_.next();
    int base = digits.starts_with('0') ? 8 : 10;
    if (base == 8 && digits.find_first_of("xXfFdD") == 1) {
      base = 16;
      digits.remove_prefix(2);
    }
    if (digits.ends_with('U')) digits.remove_suffix(1);
    uint64_t number = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number, base);
    if (error != std::errc() || end != digits.end()) tokens_.Reject("a number");
    tokens_.Take();
    return number;
  }

  template <typename ParseOne>
  void ParseListUntil(std::string_view end, ParseOne parse_one) {
    if (tokens_.Take(end)) return;
    do {
      parse_one();
    } while (tokens_.Take(","));
    tokens_.Expect(end);
  }

  Variable ParseSpaceAndType() {
    const std::optional<Space> space = NextSpace();
    if (!space) tokens_.Reject("a state space");
    tokens_.Take();
    const uint64_t alignment = tokens_.Take(".align") ? ParseNumber() : 0;
    const std::optional<Type> type = TypeNamed(NextDirective());
    if (!type) tokens_.Reject("a type");
    tokens_.Take();
    if (tokens_.Take(".ptr")) {
      if (NextSpace()) tokens_.Take();
      if (tokens_.Take(".align")) ParseNumber();
    }
    return {.space = *space, .type = *type, .alignment = alignment == 0 ? type->bytes : alignment};
  }

  Variable ParseDeclarator(Variable variable) {
    variable.name = tokens_.TakeWord();
    if (tokens_.Take("<")) {
      variable.range = ParseNumber();
      tokens_.Expect(">");
    }
    while (tokens_.Take("[")) {
      variable.count *= IsAtNumber() ? ParseNumber() : 0;
      tokens_.Expect("]");
    }
    if (!tokens_.Take("=")) return variable;
    const auto parse_value = [&] { variable.initial_values.push_back(ParseNumber()); };
    tokens_.Take("{") ? ParseListUntil("}", parse_value) : parse_value();
    variable.count = std::max<uint64_t>(variable.count, variable.initial_values.size());
    return variable;
  }

  void ParseDeclaration(std::vector<Variable>& variables) {
    const Variable common = ParseSpaceAndType();
    ParseListUntil(";", [&] { variables.push_back(ParseDeclarator(common)); });
  }

  std::vector<Variable> ParseParameters() {
    std::vector<Variable> parameters;
    if (!tokens_.Take("(")) return parameters;
    ParseListUntil(")", [&] { parameters.push_back(ParseDeclarator(ParseSpaceAndType())); });
    return parameters;
  }

  Extent ParseExtent() {
    Extent extent = {1, 1, 1};
    for (uint32_t& size : extent) {
      size = ParseNumber();
      if (!tokens_.Take(",")) break;
    }
    return extent;
  }

  // A prototype has no body.
  Function ParseFunction() {
    Function function;
    function.is_entry = tokens_.Take(".entry");
    if (!function.is_entry) tokens_.Expect(".func");
    function.results = ParseParameters();
    function.name = tokens_.TakeWord();
    function.parameters = ParseParameters();
    while (tokens_.next() != "{") {
      if (tokens_.Take(";")) return function;
      if (tokens_.Take(".maxntid")) {
        function.most_threads = ParseExtent();
      } else if (tokens_.Take(".reqntid")) {
        function.required_threads = ParseExtent();
      } else if (tokens_.Take(".minnctapersm") || tokens_.Take(".maxnreg")) {
        ParseNumber();
      } else if (!tokens_.Take(".noreturn")) {
        tokens_.Reject("a function's body");
      }
    }
    int depth = 0;
    do {
      const Statement::Kind kind = function.body.emplace_back(ParseStatement()).kind;
      depth += (kind == Statement::kOpenScope) - (kind == Statement::kCloseScope);
    } while (depth > 0);
    return function;
  }

  Statement ParseStatement() {
    while (tokens_.Take(".pragma")) ParseListUntil(";", [&] { tokens_.Take(); });
    if (tokens_.Take("{")) return {Statement::kOpenScope};
    if (tokens_.Take("}")) return {Statement::kCloseScope};
    Statement statement = {.kind = Statement::kInstruction, .line = tokens_.line()};
    if (NextSpace()) {
      statement.kind = Statement::kDeclaration;
      ParseDeclaration(statement.variables);
      return statement;
    }
    const char* start = tokens_.next().data();
    if (tokens_.Take("@")) statement.guard = ParseOperand();
    statement.name = tokens_.TakeWord();
    if (tokens_.Take(":")) {
      statement.kind =
          tokens_.Take(".branchtargets") ? Statement::kBranchTargets : Statement::kLabel;
      if (statement.kind == Statement::kLabel) return statement;
    }
    const char* end = tokens_.next().data();
    ParseListUntil(";", [&] {
      statement.operands.push_back(ParseOperand());
      end = tokens_.next().data();
    });
    statement.text = {start, end};
    return statement;
  }

  Operand ParseOperand() {
    if (IsAtNumber()) {
      const std::string_view prefix = tokens_.next().substr(0, 2);
      const int float_bytes = prefix == "0f" ? 4 : prefix == "0d" ? 8 : 0;
      return {.kind = Operand::kNumber, .number = ParseNumber(), .float_bytes = float_bytes};
    }
    if (tokens_.Take("[")) {
      Operand address = ParseOperand();
      address.kind = Operand::kAddress;
      tokens_.Expect("]");
      return address;
    }
    Operand list = {Operand::kList};
    if (tokens_.next() == "{" || tokens_.next() == "(") {
      ParseListUntil(tokens_.Take() == "{" ? "}" : ")",
                     [&] { list.elements.push_back(ParseOperand()); });
      return list;
    }
    Operand name = {.kind = Operand::kName, .is_negated = tokens_.Take("!")};
    name.name = tokens_.TakeWord();
    if (tokens_.Take("+")) name.number = ParseNumber();
    if (!tokens_.Take("|")) return name;
    list.elements = {name, ParseOperand()};
    return list;
  }

  Tokens tokens_;
};

}  // namespace

Module Parse(std::string_view text) { return Parser(text).ParseModule(); }

}  // namespace graphcc::simulator::syntax
