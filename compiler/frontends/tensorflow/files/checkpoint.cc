#include "compiler/frontends/tensorflow/files/checkpoint.h"

#include <optional>
#include <utility>
#include <vector>

#include "compiler/frontends/data_file.h"
#include "compiler/frontends/lowering/stored_tensors.h"
#include "compiler/frontends/tensorflow/files/sorted_table.h"
#include "compiler/frontends/tensorflow/files/tensors.h"
#include "hlo/ir/types.h"
#include "hlo/literal/strided_copy.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace graphcc::tf {
namespace {

using hlo::Dims;
using hlo::Literal;
using llvm::createStringError;
using llvm::Expected;
using llvm::StringRef;

constexpr int64_t kWholeDimension = -1;

// A part of a tensor.
struct Box {
  bool operator==(const Box&) const = default;

  // Adds a dimension, and says whether it lies within `whole`.
  bool Add(int64_t start, int64_t length, llvm::ArrayRef<int64_t> whole) {
    if (sizes.size() == whole.size()) return false;
    const int64_t limit = whole[sizes.size()];
    starts.push_back(start);
    sizes.push_back(length == kWholeDimension ? limit : length);
    return start >= 0 && sizes.back() >= 0 && sizes.back() <= limit - start;
  }

  Box Intersect(const Box& other) const {
    Box common;
    for (size_t d = 0; d < sizes.size(); ++d) {
      const int64_t end = std::min(starts[d] + sizes[d], other.starts[d] + other.sizes[d]);
      common.starts.push_back(std::max(starts[d], other.starts[d]));
      common.sizes.push_back(std::max<int64_t>(end - common.starts[d], 0));
    }
    return common;
  }

  // Where `inner` is among the elements of this box.
  hlo::Placement Place(const Box& inner) const {
    hlo::Placement placement = {.strides = hlo::RowMajorStrides(sizes)};
    for (size_t d = 0; d < sizes.size(); ++d) {
      placement.start += (inner.starts[d] - starts[d]) * placement.strides[d];
    }
    return placement;
  }

  Dims starts;
  Dims sizes;
};

// A box that is stored in one piece.
struct Piece {
  std::string key;
  Box box;
};

Box WholeBox(llvm::ArrayRef<int64_t> shape) { return {Dims(shape.size()), Dims(shape)}; }

std::optional<Box> ParsePart(StringRef part, llvm::ArrayRef<int64_t> whole) {
  if (part.empty()) return WholeBox(whole);
  const auto [shape, extents] = part.rsplit(' ');
  if (shape != llvm::join(llvm::map_range(whole, llvm::itostr), " ")) return std::nullopt;
  Box box;
  for (const StringRef extent : llvm::split(extents, ':')) {
    int64_t start = 0;
    int64_t length = kWholeDimension;
    const auto [first, second] = extent.split(',');
    const bool is_read = extent == "-" || (llvm::to_integer(first, start, 10) &&
                                           llvm::to_integer(second, length, 10));
    if (!is_read || !box.Add(start, length, whole)) return std::nullopt;
  }
  return box.sizes.size() == whole.size() ? std::optional(box) : std::nullopt;
}

// The key of a slice is in a code whose bytes sort as its values do. A number of n bytes starts
// with n ones, and then a zero.
void AppendOrderedNumber(int64_t number, std::string& key) {
  if (number == kWholeDimension) return key.push_back('\x7f');
  int bytes = 1;
  while (number >> (7 * bytes - 1) != 0) ++bytes;
  const uint64_t code = number | (((uint64_t{1} << bytes) - 1) << (7 * bytes));
  while (bytes-- > 0) key.push_back(static_cast<char>(code >> (8 * bytes)));
}

std::optional<Piece> ReadSlice(StringRef name, const proto::BundleEntry::Slice& slice,
                               llvm::ArrayRef<int64_t> whole) {
  Piece piece = {'\0' + name.str() + std::string{0, 1, 1, static_cast<char>(whole.size())}};
  for (const proto::BundleEntry::Extent& extent : slice.extent()) {
    const int64_t length = extent.has_length() ? extent.length() : kWholeDimension;
    if (!piece.box.Add(extent.start(), length, whole)) return std::nullopt;
    AppendOrderedNumber(extent.start(), piece.key);
    AppendOrderedNumber(length, piece.key);
  }
  return piece.box.sizes.size() == whole.size() ? std::optional(piece) : std::nullopt;
}

Expected<std::unique_ptr<llvm::MemoryBuffer>> Map(const std::string& path) {
  auto file = MapDataFile(path);
  if (!file) return llvm::createFileError(path, file.takeError());
  return std::move(*file);
}

}  // namespace

Expected<Checkpoint> Checkpoint::Open(const std::string& prefix, mlir::MLIRContext& context) {
  Checkpoint checkpoint(prefix, context);
  const std::string path = prefix + ".index";
  if (llvm::Error error = Map(path).moveInto(checkpoint.index_)) {
    return createStringError("cannot read the model's variables from " +
                             toString(std::move(error)));
  }
  const StringRef index = checkpoint.index_->getBuffer();
  if (llvm::Error error = ReadSortedTable(index).moveInto(checkpoint.entries_)) {
    return llvm::createFileError(path, std::move(error));
  }
  proto::BundleHeader header;
  if (!header.ParseFromString(checkpoint.entries_.lookup("").str()) || header.num_shards() < 1 ||
      header.is_big_endian()) {
    return llvm::createFileError(path, createStringError("the header is damaged or big-endian"));
  }
  checkpoint.shard_count_ = header.num_shards();
  return checkpoint;
}

Expected<Literal> Checkpoint::Read(const CheckpointKey& key) {
  Expected<Literal> value = ReadPart(key);
  if (value) return value;
  return createStringError("in the checkpoint '" + prefix_ + "', '" + key.key + "' " +
                           toString(value.takeError()));
}

// A variable may have been saved in other parts than the graph has.
Expected<Literal> Checkpoint::ReadPart(const CheckpointKey& key) {
  proto::BundleEntry entry;
  if (llvm::Error error = FindEntry(key.key, entry)) return error;
  Expected<mlir::RankedTensorType> type = ReadType(entry.dtype(), entry.shape(), *context_);
  if (!type) return type.takeError();
  const std::optional<Box> wanted = ParsePart(key.part, type->getShape());
  if (!wanted) {
    return createStringError("is " + hlo::FormatType(*type) + ", and has no part " + key.part);
  }
  std::vector<Piece> pieces;
  if (entry.slices().empty()) pieces.push_back({key.key, WholeBox(type->getShape())});
  for (const proto::BundleEntry::Slice& slice : entry.slices()) {
    std::optional<Piece> piece = ReadSlice(key.key, slice, type->getShape());
    if (!piece) return createStringError("has a slice that lies outside it");
    pieces.push_back(std::move(*piece));
  }

  std::vector<std::pair<Box, Literal>> sources;
  int64_t missing = hlo::Product(wanted->sizes);
  for (const Piece& piece : pieces) {
    if (piece.box == *wanted) return ReadData(piece.key, type->clone(wanted->sizes));
    const int64_t shared = hlo::Product(piece.box.Intersect(*wanted).sizes);
    if (shared == 0) continue;
    Expected<Literal> data = ReadData(piece.key, type->clone(piece.box.sizes));
    if (!data) return data.takeError();
    sources.emplace_back(piece.box, std::move(*data));
    missing -= shared;
  }
  if (missing != 0) return createStringError("has slices that overlap or leave a gap");
  hlo::MutableLiteral value(type->clone(wanted->sizes));
  for (const auto& [box, data] : sources) {
    const Box common = box.Intersect(*wanted);
    hlo::StridedCopy(common.sizes, data, box.Place(common), value, wanted->Place(common));
  }
  return std::move(value).Finish();
}

llvm::Error Checkpoint::FindEntry(StringRef key, proto::BundleEntry& entry) const {
  const auto found = entries_.find(key);
  if (found == entries_.end()) return createStringError("is missing");
  if (!entry.ParseFromString(found->second.str())) return createStringError("is damaged");
  return llvm::Error::success();
}

Expected<Literal> Checkpoint::ReadData(StringRef key, mlir::RankedTensorType type) {
  proto::BundleEntry entry;
  if (llvm::Error error = FindEntry(key, entry)) return error;
  const std::string path =
      llvm::formatv("{0}.data-{1:d5}-of-{2:d5}", prefix_, entry.shard_id(), shard_count_);
  std::shared_ptr<llvm::MemoryBuffer>& shard = shards_[entry.shard_id()];
  if (!shard) {
    if (llvm::Error error = Map(path).moveInto(shard)) {
      return createStringError("cannot be read from " + toString(std::move(error)));
    }
  }
  const StringRef bytes = shard->getBuffer().substr(entry.offset(), entry.size());
  if (std::ssize(bytes) != entry.size()) {
    return createStringError("lies beyond the end of '" + path + "', which is truncated");
  }
  if (MaskedChecksum(bytes) != entry.crc32c()) {
    return createStringError("fails its checksum: '" + path + "' is damaged");
  }
  return lowering::StoredElements(type, bytes, shard);
}

}  // namespace graphcc::tf
