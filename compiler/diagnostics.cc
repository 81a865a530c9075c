#include "compiler/diagnostics.h"

#include "compiler/frontends/text.h"
#include "llvm/Support/FileSystem.h"
#include "mlir/IR/Location.h"

namespace graphcc {
namespace {

// A message or a line of the file may hold a whole constant.
constexpr size_t kMaxMessageBytes = 1500;
constexpr size_t kMaxQuotedBytes = 240;
constexpr size_t kQuotedBeforeColumn = 80;

llvm::StringRef SeverityName(mlir::DiagnosticSeverity severity) {
  if (severity == mlir::DiagnosticSeverity::Error) return "error";
  return severity == mlir::DiagnosticSeverity::Warning ? "warning" : "note";
}

std::string FormatPosition(mlir::FileLineColLoc position) {
  std::string file = Printable(position.getFilename(), kMaxMessageBytes);
  if (position.getLine() == 0) return file;
  return llvm::formatv("{0}:{1}:{2}", file, position.getLine(), position.getColumn());
}

}  // namespace

DiagnosticPrinter::DiagnosticPrinter(mlir::MLIRContext& context, std::string model_path,
                                     llvm::raw_ostream& stream, DiagnosticListener listener)
    : model_path_(std::move(model_path)),
      stream_(stream),
      listener_(std::move(listener)),
      handler_(&context, [this](mlir::Diagnostic& diagnostic) { Print(diagnostic); }) {
  context.printOpOnDiagnostic(false);
}

void DiagnosticPrinter::Print(mlir::Diagnostic& diagnostic) {
  if (listener_) listener_(diagnostic);
  mlir::FileLineColLoc position = FindPosition(diagnostic.getLocation(), /*in_model=*/true);
  stream_ << (position ? FormatPosition(position) : "graphcc") << ": "
          << SeverityName(diagnostic.getSeverity()) << ": "
          << Printable(diagnostic.str(), kMaxMessageBytes) << "\n";
  if (position) PrintSourceLine(position);
  PrintOrigin(diagnostic.getLocation(), diagnostic.str());
  for (mlir::Diagnostic& note : diagnostic.getNotes()) {
    mlir::FileLineColLoc other = FindPosition(note.getLocation(), /*in_model=*/true);
    stream_ << "  note: ";
    if (other && other != position) stream_ << FormatPosition(other) << ": ";
    stream_ << Printable(note.str(), kMaxMessageBytes) << "\n";
  }
}

void DiagnosticPrinter::PrintSourceLine(mlir::FileLineColLoc position) {
  // A pipe cannot be read twice.
  if (position.getLine() == 0 || !llvm::sys::fs::is_regular_file(model_path_)) return;
  if (!source_) {
    auto file = llvm::MemoryBuffer::getFile(model_path_);
    if (!file) return;
    source_ = std::move(*file);
  }
  llvm::StringRef line = NthLine(WithoutByteOrderMark(source_->getBuffer()), position.getLine());
  bool cut = position.getColumn() > kMaxQuotedBytes;
  if (cut) line = line.substr(position.getColumn() - kQuotedBeforeColumn);
  if (line.trim().empty()) return;
  stream_ << (cut ? "    ..." : "    ") << Printable(line.trim(), kMaxQuotedBytes) << "\n";
}

void DiagnosticPrinter::PrintOrigin(mlir::Location location, llvm::StringRef message) {
  auto name = location->findInstanceOf<mlir::NameLoc>();
  if (name && message.starts_with("node '" + name.getName().str() + "'")) name = nullptr;
  mlir::FileLineColLoc source = FindPosition(location, /*in_model=*/false);
  if (!name && !source) return;
  stream_ << "  note: made";
  if (name) stream_ << " by " << Printable(name.getName(), kMaxQuotedBytes);
  if (source) stream_ << " at " << FormatPosition(source);
  stream_ << "\n";
}

mlir::FileLineColLoc DiagnosticPrinter::FindPosition(mlir::Location location, bool in_model) const {
  mlir::FileLineColLoc found;
  location->walk([&](mlir::Location part) {
    auto range = mlir::dyn_cast<mlir::FileLineColRange>(part);
    if (!range || (range.getFilename() == model_path_) != in_model) {
      return mlir::WalkResult::advance();
    }
    found = mlir::FileLineColLoc::get(range.getFilename(), range.getStartLine(),
                                      range.getStartColumn());
    return mlir::WalkResult::interrupt();
  });
  return found;
}

mlir::InFlightDiagnostic EmitError(mlir::MLIRContext& context) {
  return mlir::emitError(mlir::UnknownLoc::get(&context));
}

mlir::LogicalResult Reported(mlir::MLIRContext& context, llvm::Error error) {
  if (!error) return mlir::success();
  return EmitError(context) << llvm::toString(std::move(error));
}

}  // namespace graphcc
