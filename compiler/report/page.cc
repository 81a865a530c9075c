#include "compiler/report/page.h"

#include <cstdint>
#include <utility>

#include "llvm/ADT/StringExtras.h"

namespace graphcc::report {
namespace {

constexpr uint8_t kMarkup[] = {
#include "compiler/report/markup.inc"
};
constexpr uint8_t kStyle[] = {
#include "compiler/report/style.inc"
};
constexpr uint8_t kScript[] = {
#include "compiler/report/script.inc"
};

// Nothing can end a script element, or start a comment in one, without a '<'. JSON has that only
// in strings, where it may be escaped.
std::string InertJson(const llvm::json::Value& value) {
  std::string json;
  llvm::raw_string_ostream(json) << value;
  return llvm::join(llvm::split(json, '<'), "\\u003c");
}

}  // namespace

std::string RenderPage(const Inspection& inspection) {
  const std::string data = InertJson(inspection.ToJson(/*with_plans=*/true));
  // In the order of the page, so that no part is searched for a later marker.
  const std::pair<llvm::StringRef, llvm::StringRef> parts[] = {
      {"/* STYLE */", llvm::toStringRef(llvm::ArrayRef(kStyle))},
      {"/* DATA */", data},
      {"/* SCRIPT */", llvm::toStringRef(llvm::ArrayRef(kScript))},
  };
  std::string page;
  llvm::StringRef rest = llvm::toStringRef(llvm::ArrayRef(kMarkup));
  for (const auto& [marker, content] : parts) {
    const auto [before, after] = rest.split(marker);
    page.append(before).append(content);
    rest = after;
  }
  return page.append(rest);
}

}  // namespace graphcc::report
