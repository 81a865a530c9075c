#include "compiler/frontends/vhlo/container.h"

#include <array>
#include <optional>

#include "llvm/ADT/STLExtras.h"
#include "mlir/Bytecode/Encoding.h"

namespace graphcc::vhlo {
namespace {

namespace format = mlir::bytecode;

using Dialects = std::vector<llvm::StringRef>;

constexpr uint64_t kNewestVersion = 6;
// Each op's name holds a copy of its dialect's.
constexpr size_t kMaxOpNameBytes = 256;

// The lengths come first, last to first, and count a terminator.
void ReadStrings(Cursor in, mlir::MLIRContext& context, Container& file) {
  const auto lengths = in.List([&] { return in.Number(); });
  for (const uint64_t length : llvm::reverse(lengths)) {
    const llvm::StringRef text = in.Bytes(length);
    if (!in.Expect(!text.empty(), "a string has no end")) return;
    file.strings.push_back(mlir::StringAttr::get(&context, text.drop_back()));
  }
  in.ExpectEnd();
}

// Op names and entries come in runs that share a dialect.
void ReadRuns(Cursor& in, const Dialects& dialects,
              llvm::function_ref<void(llvm::StringRef dialect)> read) {
  while (!in.AtEnd()) {
    const llvm::StringRef dialect = in.Lookup(dialects, in.Number());
    in.Repeat(in.Number(), [&] { read(dialect); });
  }
}

Dialects ReadDialects(Cursor& in, const Container& file) {
  Dialects dialects;
  in.Repeat(in.Number(), [&] {
    const auto [index, has_version] =
        file.version < format::kDialectVersioning ? Flagged{in.Number()} : in.FlaggedNumber();
    if (has_version) in.ReadSection();
    if (const mlir::StringAttr name = in.Lookup(file.strings, index)) dialects.push_back(name);
  });
  return dialects;
}

void ReadOpNames(Cursor& in, const Dialects& dialects, Container& file) {
  if (file.version >= format::kElideUnknownBlockArgLocation) in.Number();  // How many there are.
  ReadRuns(in, dialects, [&](llvm::StringRef dialect) {
    const bool has_flag = file.version >= format::kNativePropertiesEncoding;
    const auto name = in.Lookup(file.strings, has_flag ? in.FlaggedNumber().number : in.Number());
    if (name && in.Expect(dialect.size() + name.size() < kMaxOpNameBytes, "a name is too long")) {
      file.op_names.push_back(
          mlir::StringAttr::get(name.getContext(), dialect + "." + name.strref()));
    }
  });
}

void ReadEntries(Cursor sizes, Cursor data, const Dialects& dialects, Container& file) {
  const uint64_t attributes = sizes.Number();
  const uint64_t types = sizes.Number();
  ReadRuns(sizes, dialects, [&](llvm::StringRef dialect) {
    const auto [size, is_binary] = sizes.FlaggedNumber();
    auto& table = file.attributes.size() < attributes ? file.attributes : file.types;
    table.push_back({dialect, data.Bytes(size), !is_binary});
  });
  sizes.Expect(file.attributes.size() == attributes && file.types.size() == types,
               "the attributes and types are miscounted");
}

void ReadProperties(Cursor in, Container& file) {
  if (in.AtEnd()) return;
  in.Repeat(in.Number(), [&] { file.properties.push_back(in.Blob()); });
  in.ExpectEnd();
}

}  // namespace

Container ReadContainer(Cursor in, mlir::MLIRContext& context) {
  Container file = {.version = in.Number()};
  if (file.version > kNewestVersion) {
    in.Refuse("bytecode version " + llvm::Twine(file.version) +
              " is newer than the current version " + llvm::Twine(kNewestVersion) +
              ": serialize it for an older version of StableHLO");
  }
  in.TerminatedString();  // The producer.

  std::array<std::optional<llvm::StringRef>, format::Section::kNumSections> sections;
  while (!in.AtEnd()) {
    const auto [id, bytes] = in.ReadSection();
    if (in.Expect(id < sections.size() && !sections[id], "a section is unknown or repeated")) {
      sections[id] = bytes;
    }
  }
  const auto section = [&](format::Section::ID id) {
    in.Expect(sections[id].has_value(), "a section is missing");
    return sections[id].value_or("");
  };

  ReadStrings(in.Over(section(format::Section::kString)), context, file);
  Cursor names = in.Over(section(format::Section::kDialect));
  const Dialects dialects = ReadDialects(names, file);
  ReadOpNames(names, dialects, file);
  ReadEntries(in.Over(section(format::Section::kAttrTypeOffset)),
              in.Over(section(format::Section::kAttrType)), dialects, file);
  if (file.version >= format::kNativePropertiesEncoding) {
    ReadProperties(in.Over(section(format::Section::kProperties)), file);
  }
  file.ops = section(format::Section::kIR);
  return file;
}

}  // namespace graphcc::vhlo
