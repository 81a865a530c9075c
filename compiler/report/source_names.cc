#include "compiler/report/source_names.h"

#include "compiler/frontends/text.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

namespace graphcc {
namespace {

constexpr size_t kMaxNameBytes = 200;

// The scopes and name of an op, through the calls that were inlined. Empty if it has none.
std::string ScopedName(mlir::Location location) {
  if (auto call = mlir::dyn_cast<mlir::CallSiteLoc>(location)) {
    const std::string caller = ScopedName(call.getCaller());
    const std::string callee = ScopedName(call.getCallee());
    return caller + (caller.empty() || callee.empty() ? "" : "/") + callee;
  }
  auto name = location->findInstanceOf<mlir::NameLoc>();
  return name ? name.getName().str() : "";
}

}  // namespace

std::string SourceName(mlir::Location location) {
  const std::string name = ScopedName(location);
  return name.empty() ? SourceLine(location) : Printable(name, kMaxNameBytes);
}

std::string SourceLine(mlir::Location location) {
  // Under a name lies the line of the program that made the model, rather than one of its file.
  auto name = location->findInstanceOf<mlir::NameLoc>();
  auto place = name ? name.getChildLoc()->findInstanceOf<mlir::FileLineColRange>() : nullptr;
  if (!place) place = location->findInstanceOf<mlir::FileLineColRange>();
  if (!place) return "";
  std::string file = Printable(llvm::sys::path::filename(place.getFilename()), kMaxNameBytes);
  if (place.getStartLine() == 0) return file;
  return llvm::formatv("{0}:{1}", file, place.getStartLine());
}

}  // namespace graphcc
