#include "compiler/frontends/wire_format.h"

#include <algorithm>
#include <climits>

#include "google/protobuf/io/coded_stream.h"

namespace graphcc {

llvm::StringRef FindField(llvm::StringRef message, uint32_t number) {
  constexpr uint32_t kLengthDelimited = 2;
  google::protobuf::io::CodedInputStream stream(message.bytes_begin(),
                                                std::min<size_t>(message.size(), INT_MAX));
  int size = 0;
  for (uint32_t tag = stream.ReadTag(); tag % 8 == kLengthDelimited; tag = stream.ReadTag()) {
    if (!stream.ReadVarintSizeAsInt(&size)) break;
    if (tag / 8 == number) return message.substr(stream.CurrentPosition(), size);
    if (!stream.Skip(size)) break;
  }
  return {};
}

}  // namespace graphcc
