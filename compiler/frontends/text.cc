#include "compiler/frontends/text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Unicode.h"

namespace graphcc {

std::string Printable(llvm::StringRef text, size_t max_bytes) {
  std::string result;
  const llvm::UTF8* cursor = text.bytes_begin();
  while (cursor != text.bytes_end()) {
    if (result.size() >= max_bytes) return result + "...";
    const llvm::UTF8* start = cursor;
    llvm::UTF32 code = 0;
    if (llvm::convertUTF8Sequence(&cursor, text.bytes_end(), &code, llvm::strictConversion) !=
        llvm::conversionOK) {
      cursor = start + 1;
      result += '?';
    } else if (llvm::sys::unicode::isPrintable(static_cast<int>(code))) {
      result.append(start, cursor);
    } else {
      result += code == '\t' || code == '\n' ? ' ' : '?';
    }
  }
  return result;
}

bool IsText(llvm::StringRef content) {
  return llvm::none_of(content.take_front(1024), [](unsigned char c) {
    return c < ' ' && !llvm::isSpace(static_cast<char>(c));
  });
}

llvm::StringRef WithoutByteOrderMark(llvm::StringRef text) {
  text.consume_front("\xEF\xBB\xBF");
  return text;
}

llvm::StringRef WithoutPreamble(llvm::StringRef text) {
  text = WithoutByteOrderMark(text).ltrim();
  while (text.starts_with("#")) text = text.split('\n').second.ltrim();
  return text;
}

llvm::StringRef NthLine(llvm::StringRef text, unsigned number) {
  for (unsigned i = 1; i < number; ++i) text = text.split('\n').second;
  return text.split('\n').first;
}

void MakeUnique(llvm::MutableArrayRef<std::string> names) {
  llvm::StringSet<> taken;
  for (const std::string& name : names) taken.insert(name);
  llvm::StringMap<int> holders;
  for (std::string& name : names) {
    int& count = holders[name];
    if (++count == 1) continue;
    while (!taken.insert(name + "_" + std::to_string(count)).second) ++count;
    name += "_" + std::to_string(count);
  }
}

}  // namespace graphcc
