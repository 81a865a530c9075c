#include "compiler/frontends/onnx/tensors.h"

#include <utility>
#include <vector>

#include "compiler/frontends/data_file.h"
#include "compiler/frontends/lowering/stored_tensors.h"
#include "compiler/frontends/onnx/lowering/site.h"
#include "google/protobuf/message.h"
#include "hlo/ir/types.h"
#include "hlo/literal/scalar.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace graphcc::onnx {
namespace {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;
using hlo::Literal;
using llvm::createStringError;
using llvm::Expected;
using llvm::Twine;
using lowering::LowBytes;
using proto::TensorProto;

// Of all the sparse tensors of a model, whose file does not bound their size.
constexpr int64_t kMaxDenseBytes = int64_t{4} << 30;

Expected<mlir::RankedTensorType> TypeOf(int32_t code,
                                        const google::protobuf::RepeatedField<int64_t>& dims,
                                        mlir::MLIRContext& context) {
  const mlir::Type element = ElementTypeForCode(code, context);
  if (!element) {
    return createStringError("has the element type " + ElementTypeName(code) +
                             ", which is not supported");
  }
  return lowering::StoredType(hlo::Dims(dims.begin(), dims.end()), element);
}

// What `raw_data` would hold for a tensor that uses a typed field.
std::string TypedData(const TensorProto& tensor, mlir::Type element) {
  const mlir::Type part = hlo::ComponentType(element);
  const size_t bytes = hlo::ElementBytes(part);
  if (part.isF32()) return LowBytes(tensor.float_data(), bytes);
  if (part.isF64()) return LowBytes(tensor.double_data(), bytes);
  if (part.isSignlessInteger(64)) return LowBytes(tensor.int64_data(), bytes);
  if (part.isUnsignedInteger() && bytes >= 4) return LowBytes(tensor.uint64_data(), bytes);
  return LowBytes(tensor.int32_data(), bytes);
}

// Empty if there is no such file.
std::string RealPath(const Twine& name) {
  llvm::SmallString<256> real;
  return fs::real_path(name, real) ? "" : real.str().str();
}

bool IsWithin(llvm::StringRef file, llvm::StringRef folder) {
  return !folder.empty() && file.consume_front(folder.rtrim('/')) && file.starts_with("/");
}

Expected<std::shared_ptr<llvm::MemoryBuffer>> MapBeside(llvm::StringRef model,
                                                        llvm::StringRef location) {
  const auto refuse = [&](const Twine& reason) {
    return createStringError("is stored in '" + location + "', which " + reason);
  };
  if (path::is_absolute(location) ||
      std::find(path::begin(location), path::end(location), "..") != path::end(location)) {
    return refuse("is outside the model's folder");
  }
  const llvm::StringRef folder = path::has_parent_path(model) ? path::parent_path(model) : ".";
  const std::string real = RealPath(folder + "/" + location);
  if (!fs::is_regular_file(real)) return refuse("is not a file in the model's folder");
  // A download cache links both the model and its data into a store of its own.
  if (!IsWithin(real, RealPath(folder)) && !IsWithin(real, path::parent_path(RealPath(model)))) {
    return refuse("is a link to a file outside the model's folder");
  }
  auto file = MapDataFile(real);
  if (!file) return refuse("cannot be read: " + toString(file.takeError()));
  return std::move(*file);
}

// Where each of the `count` values goes. `indices` has either those places or coordinates.
Expected<hlo::Dims> SparsePlaces(const Literal& indices, int64_t count,
                                 mlir::RankedTensorType dense) {
  const bool is_linear = indices.shape().equals({count});
  if (!indices.element_type().isSignlessInteger() ||
      !(is_linear || indices.shape().equals({count, dense.getRank()}))) {
    return createStringError("has " + Twine(count) + " values, but its indices are " +
                             hlo::FormatType(indices.type()));
  }
  const hlo::Dims sizes =
      is_linear ? hlo::Dims{dense.getNumElements()} : hlo::Dims(dense.getShape());
  hlo::Dims places(count);
  for (auto [i, index] : llvm::enumerate(IntsOf(indices))) {
    const int64_t size = sizes[i % sizes.size()];
    if (index < 0 || index >= size) {
      return createStringError("has the index " + Twine(index) + " for a size of " + Twine(size));
    }
    int64_t& place = places[i / sizes.size()];
    place = place * size + index;
  }
  return places;
}

using SparseTensors = std::vector<const proto::SparseTensorProto*>;

// They may be initializers, attributes or their defaults, in any graph or function.
void CollectSparseTensors(const google::protobuf::Message& message, SparseTensors& found) {
  if (const auto* sparse =
          google::protobuf::DynamicCastMessage<proto::SparseTensorProto>(&message)) {
    return found.push_back(sparse);
  }
  const google::protobuf::Reflection& reflection = *message.GetReflection();
  std::vector<const google::protobuf::FieldDescriptor*> fields;
  reflection.ListFields(message, &fields);
  for (const auto* field : fields) {
    if (field->message_type() == nullptr) continue;
    if (!field->is_repeated()) {
      CollectSparseTensors(reflection.GetMessage(message, field), found);
      continue;
    }
    for (int i = 0; i < reflection.FieldSize(message, field); ++i) {
      CollectSparseTensors(reflection.GetRepeatedMessage(message, field, i), found);
    }
  }
}

}  // namespace

llvm::Error CheckSparseTensorsFit(const proto::ModelProto& model, mlir::MLIRContext& context) {
  SparseTensors tensors;
  CollectSparseTensors(model, tensors);
  int64_t bytes = 0;
  for (const proto::SparseTensorProto* sparse : tensors) {
    // One without a type is refused if it is ever read.
    const auto type =
        llvm::expectedToOptional(TypeOf(sparse->values().data_type(), sparse->dims(), context));
    bytes += type ? hlo::ByteSize(*type) : 0;
    if (bytes <= kMaxDenseBytes) continue;
    return createStringError("the sparse constant '" + sparse->values().name() +
                             "' is too large to be made dense: " + hlo::FormatType(*type) +
                             " takes the model's sparse constants past " +
                             Twine(kMaxDenseBytes >> 30) + " GiB in all");
  }
  return llvm::Error::success();
}

std::string ElementTypeName(int32_t code) {
  if (!proto::TensorProto_DataType_IsValid(code)) return "number " + std::to_string(code);
  return llvm::StringRef(TensorProto::DataType_Name(code)).lower();
}

Expected<Literal> TensorReader::Read(const TensorProto& tensor) {
  Expected<mlir::RankedTensorType> type = TypeOf(tensor.data_type(), tensor.dims(), context_);
  if (!type) return type.takeError();
  Expected<Bytes> bytes = tensor.data_location() == TensorProto::EXTERNAL
                              ? External(tensor)
                              : Stored(tensor, type->getElementType());
  if (!bytes) return bytes.takeError();

  // External data of no stated length runs on to the end of its file.
  const bool is_open_ended =
      tensor.data_location() == TensorProto::EXTERNAL &&
      llvm::none_of(tensor.external_data(), [](auto& entry) { return entry.key() == "length"; });
  if (is_open_ended) bytes->data = bytes->data.take_front(lowering::StoredSize(*type));
  return lowering::StoredElements(*type, bytes->data, std::move(bytes->owner));
}

// A function or an unrolled loop reads its constants many times. The key is their content, since
// the nodes of ONNX's own functions are copies that come and go.
Expected<Literal> TensorReader::Read(const proto::SparseTensorProto& sparse) {
  const auto place = [&](const TensorProto& part) { return file_.raw_data.lookup(&part).data(); };
  Literal& dense =
      made_dense_[{sparse.SerializeAsString(), place(sparse.values()), place(sparse.indices())}];
  if (dense.type()) return dense;
  if (llvm::Error error = MakeDense(sparse).moveInto(dense)) return error;
  return dense;
}

Expected<Literal> TensorReader::MakeDense(const proto::SparseTensorProto& sparse) {
  Expected<mlir::RankedTensorType> type =
      TypeOf(sparse.values().data_type(), sparse.dims(), context_);
  if (!type) return type.takeError();
  Expected<Literal> values = Read(sparse.values());
  if (!values) return values.takeError();
  hlo::MutableLiteral dense(*type);
  if (values->num_elements() == 0) return std::move(dense).Finish();

  Expected<Literal> indices = Read(sparse.indices());
  if (!indices) return indices.takeError();
  Expected<hlo::Dims> places = SparsePlaces(*indices, values->num_elements(), *type);
  if (!places) return places.takeError();
  const hlo::ScalarType element(type->getElementType());
  for (auto [i, place] : llvm::enumerate(*places)) {
    element.Store(element.Load(values->bytes(), static_cast<int64_t>(i)), dense.bytes(), place);
  }
  return std::move(dense).Finish();
}

TensorReader::Bytes TensorReader::Stored(const TensorProto& tensor, mlir::Type element) {
  if (const auto large = file_.raw_data.find(&tensor); large != file_.raw_data.end()) {
    return Bytes{large->second, file_.source.owner};
  }
  auto copy = std::make_shared<std::string>(tensor.raw_data().empty() ? TypedData(tensor, element)
                                                                      : tensor.raw_data());
  return Bytes{*copy, copy};
}

Expected<TensorReader::Bytes> TensorReader::External(const TensorProto& tensor) {
  llvm::StringMap<llvm::StringRef> entries;
  for (const auto& entry : tensor.external_data()) entries[entry.key()] = entry.value();
  const llvm::StringRef location = entries["location"];
  std::shared_ptr<llvm::MemoryBuffer>& file = external_files_[location];
  if (!file) {
    const llvm::StringRef model = file_.source.content.getBufferIdentifier();
    if (llvm::Error error = MapBeside(model, location).moveInto(file)) return error;
  }
  const uint64_t size = file->getBufferSize();
  uint64_t offset = 0;
  const bool has_offset =
      !entries.contains("offset") || llvm::to_integer(entries["offset"], offset, 10);
  uint64_t length = size - offset;
  const bool has_length =
      !entries.contains("length") || llvm::to_integer(entries["length"], length, 10);
  if (!has_offset || !has_length || offset > size || length > size - offset) {
    return createStringError("has the offset '" + entries.lookup("offset") + "' and the length '" +
                             entries.lookup("length") + "' in '" + location + "', which has " +
                             Twine(size) + " bytes");
  }
  return Bytes{file->getBuffer().substr(offset, length), file};
}

}  // namespace graphcc::onnx
