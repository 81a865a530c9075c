#include "compiler/frontends/tensorflow/files/saved_graph.h"

#include <climits>
#include <set>
#include <utility>

#include "compiler/frontends/tensorflow/files/graph.h"
#include "compiler/frontends/tensorflow/files/saved_gradients.h"
#include "compiler/frontends/tensorflow/files/tensors.h"
#include "compiler/frontends/text.h"
#include "compiler/frontends/wire_format.h"
#include "google/protobuf/io/tokenizer.h"
#include "google/protobuf/text_format.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"

namespace graphcc::tf {
namespace {

using llvm::createStringError;
using llvm::Expected;
using llvm::StringRef;

constexpr int kMaxNesting = 100;

// The first field of a binary SavedModel: version 1 of the format.
constexpr llvm::StringLiteral kSchemaVersion = "\x08\x01";

bool IsWordCharacter(char c) { return llvm::isAlnum(c) || c == '_'; }

bool IsBinaryGraph(StringRef content) {
  const StringRef node = FindField(content, proto::Graph::kNodeFieldNumber);
  const StringRef op = FindField(node, proto::Node::kOpFieldNumber);
  return !op.empty() && llvm::all_of(op, IsWordCharacter);
}

bool IsBinaryMetaGraph(StringRef content) {
  return IsBinaryGraph(FindField(content, proto::MetaGraph::kGraphDefFieldNumber));
}

bool IsBinarySavedModel(StringRef content) {
  const bool has_version = content.consume_front(kSchemaVersion);
  const StringRef graph = FindField(content, proto::SavedModel::kMetaGraphsFieldNumber);
  // A truncated file may end before its first node.
  return IsBinaryMetaGraph(graph) || (has_version && graph.starts_with("\n"));
}

Container FindTextContainer(StringRef text) {
  text = WithoutPreamble(text);
  const StringRef field = text.take_while(IsWordCharacter);
  if (text.drop_front(field.size()).ltrim().find_first_of(":{<") != 0) return Container::kNone;
  return llvm::StringSwitch<Container>(field)
      .Cases("node", "library", "versions", Container::kGraph)
      .Cases("meta_info_def", "graph_def", Container::kMetaGraph)
      .Cases("saved_model_schema_version", "meta_graphs", Container::kSavedModel)
      .Default(Container::kNone);
}

struct FirstError : google::protobuf::io::ErrorCollector {
  void RecordError(int line, int column, absl::string_view message) override {
    if (!text.empty()) return;
    text = llvm::formatv("line {0}, column {1}: {2}", line + 1, column + 1, std::string(message));
  }

  std::string text;
};

// A config is declared in full, so an unknown field in one is a mistake.
llvm::Error Parse(StringRef content, bool is_text, google::protobuf::Message& message) {
  if (content.size() > INT_MAX) return createStringError("Protobuf allows no file over 2 GiB");
  if (!is_text) {
    if (message.ParseFromString({content.data(), content.size()})) return llvm::Error::success();
    return createStringError("the TensorFlow file is truncated or damaged");
  }
  FirstError error;
  google::protobuf::TextFormat::Parser parser;
  parser.RecordErrorsTo(&error);
  parser.SetRecursionLimit(kMaxNesting);
  parser.AllowUnknownField(message.GetDescriptor() != proto::Config::descriptor());
  content = WithoutByteOrderMark(content);
  if (parser.ParseFromString({content.data(), content.size()}, &message)) {
    return llvm::Error::success();
  }
  return createStringError(error.text);
}

// Without tags, the only graph, or else the one for serving.
Expected<proto::MetaGraph*> ChooseGraph(proto::SavedModel& model, const Strings& tags) {
  if (tags.empty() && model.meta_graphs_size() == 1) return model.mutable_meta_graphs(0);
  if (model.meta_graphs().empty()) return createStringError("the SavedModel has no graph");
  using Tags = std::set<std::string>;
  const Tags wanted = tags.empty() ? Tags{"serve"} : Tags(tags.begin(), tags.end());
  Strings choices;
  for (proto::MetaGraph& graph : *model.mutable_meta_graphs()) {
    const Tags own(graph.meta_info_def().tags().begin(), graph.meta_info_def().tags().end());
    if (own == wanted) return &graph;
    choices.push_back("'" + llvm::join(own, ",") + "'");
  }
  return createStringError("no graph has the tags '" + llvm::join(wanted, ",") +
                           "'; the choices for --tags are " + llvm::join(choices, ", "));
}

template <typename Message>
std::optional<hlo::Dims> OptionalShape(const Message& message) {
  return message.has_shape() ? ReadShape(message.shape()) : std::nullopt;
}

std::vector<Endpoint> ReadPorts(
    const google::protobuf::RepeatedPtrField<proto::Signature::Entry>& entries) {
  std::map<std::string, Endpoint> sorted;
  for (const proto::Signature::Entry& entry : entries) {
    const proto::Signature::Port& port = entry.value();
    sorted[entry.key()] = {ParseTensorName(port.name()), entry.key(), port.dtype(),
                           port.has_tensor_shape() ? ReadShape(port.tensor_shape()) : std::nullopt};
  }
  std::vector<Endpoint> ports;
  ports.reserve(sorted.size());
  for (auto& [key, port] : sorted) ports.push_back(std::move(port));
  return ports;
}

Endpoints ReadEndpoints(const proto::Config& config) {
  const auto read = [](const auto& port) {
    return Endpoint{{port.id().node_name(), port.id().output_index()},
                    port.name(),
                    port.type(),
                    OptionalShape(port)};
  };
  Endpoints endpoints;
  llvm::transform(config.feed(), std::back_inserter(endpoints.feeds), read);
  llvm::transform(config.fetch(), std::back_inserter(endpoints.fetches), read);
  for (const proto::Config::Variable& variable : config.variable()) {
    endpoints.variables.push_back({{variable.node_name()},
                                   variable.name(),
                                   variable.type(),
                                   OptionalShape(variable),
                                   variable.readonly()});
  }
  return endpoints;
}

}  // namespace

Container FindContainer(StringRef content) {
  if (IsBinaryGraph(content)) return Container::kGraph;
  if (IsBinaryMetaGraph(content)) return Container::kMetaGraph;
  return IsBinarySavedModel(content) ? Container::kSavedModel : FindTextContainer(content);
}

Expected<SavedGraph> ReadSavedGraph(StringRef content, const Strings& tags,
                                    mlir::MLIRContext& context) {
  SavedGraph saved = {.container = FindContainer(content)};
  proto::SavedModel model;
  google::protobuf::Message* message = &model;
  if (saved.container == Container::kMetaGraph) message = model.add_meta_graphs();
  if (saved.container == Container::kGraph) message = model.add_meta_graphs()->mutable_graph_def();
  const bool is_text = FindTextContainer(content) != Container::kNone;
  if (llvm::Error error = Parse(content, is_text, *message)) return error;

  Expected<proto::MetaGraph*> graph = ChooseGraph(model, tags);
  if (!graph) return graph.takeError();
  saved.program = TakeProgram(*(*graph)->mutable_graph_def(), context);
  ReadSavedGradients(**graph, saved.program);
  saved.restore_node = ParseTensorName((*graph)->saver_def().restore_op_name()).node;
  for (const proto::MetaGraph::Entry& entry : (*graph)->signature_def()) {
    if (entry.key().starts_with("__saved_model_")) continue;  // These name ops for the loader.
    saved.signatures[entry.key()] = {ReadPorts(entry.value().inputs()),
                                     ReadPorts(entry.value().outputs())};
  }
  return saved;
}

Expected<Endpoints> ReadConfig(StringRef path) {
  const auto file = llvm::MemoryBuffer::getFile(path);
  if (!file) return llvm::createFileError(path, file.getError());
  const StringRef content = (*file)->getBuffer();
  proto::Config config;
  if (llvm::Error error = Parse(content, IsText(content), config)) {
    return llvm::createFileError(path, std::move(error));
  }
  if (!config.fetch().empty()) return ReadEndpoints(config);
  return llvm::createFileError(path, createStringError("the config has no fetch"));
}

}  // namespace graphcc::tf
