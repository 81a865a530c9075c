#include "compiler/frontends/tensorflow/reader.h"

#include <set>
#include <utility>

#include "compiler/frontends/tensorflow/choose.h"
#include "compiler/frontends/tensorflow/files/saved_graph.h"
#include "compiler/frontends/tensorflow/lowering/site.h"
#include "compiler/frontends/tensorflow/lowering/table.h"
#include "compiler/frontends/tensorflow/signature.h"
#include "compiler/frontends/tensorflow/survey.h"
#include "compiler/frontends/tensorflow/variables.h"

namespace graphcc {
namespace tf {
namespace {

class Reader {
 public:
  Reader(const ModelFile& file, const Options& options, const Extensions& extensions,
         mlir::MLIRContext& context)
      : file_(file),
        options_(options),
        extensions_(extensions),
        context_(context),
        location_(file.Location(context)) {}

  mlir::FailureOr<Model> Read() {
    if (failed(Report(Open()))) return mlir::failure();
    ConnectMain();
    const mlir::FailureOr<std::vector<Access>> accesses = Survey(cut_.program, location_);
    if (failed(accesses)) return mlir::failure();
    const auto of_variables = llvm::ArrayRef(*accesses).take_back(cut_.variables.size());
    KeepFeeds(*accesses);
    Model model;
    if (failed(Report(SettleVariables(cut_.variables, of_variables, weights_, context_))) ||
        failed(Report(MakeModel(std::move(cut_), location_).moveInto(model)))) {
      return mlir::failure();
    }
    return model;
  }

 private:
  llvm::Error Open() {
    llvm::Expected<SavedGraph> saved =
        ReadSavedGraph(file_.content.getBuffer(), options_.tags, context_);
    if (!saved) {
      return llvm::createStringError("cannot read the model: " + toString(saved.takeError()));
    }
    if (llvm::Error error = ChooseEndpoints(*saved, options_).moveInto(choice_)) return error;
    const llvm::StringRef path = file_.content.getBufferIdentifier();
    if (llvm::Error error = FindWeights(*saved, path, options_.checkpoint).moveInto(weights_)) {
      return error;
    }
    cut_ = {.program = std::move(saved->program), .fetches = choice_.fetches};
    cut_.program.extensions = extensions_;
    return ListVariables(cut_.program.main, choice_, options_.variables).moveInto(cut_.variables);
  }

  void ConnectMain() {
    Function& main = cut_.program.main;
    for (const Endpoint& feed : choice_.feeds) main.arguments.push_back(feed.tensor);
    for (const Endpoint& fetch : choice_.fetches) main.results.push_back(fetch.tensor);
    for (const Variable& variable : cut_.variables) {
      main.arguments.push_back(variable.tensor);
      if (variable.is_reference) cut_.program.references.insert(variable.tensor.node);
    }
  }

  // An unused feed stays in the signature if it can, but a saver's file name, for one, cannot.
  void KeepFeeds(llvm::ArrayRef<Access> accesses) {
    std::vector<TensorName>& arguments = cut_.program.main.arguments;
    arguments.clear();
    for (auto [feed, access] : llvm::zip_first(choice_.feeds, accesses)) {
      const bool is_possible = feed.type == 0 || ElementTypeForCode(feed.type, context_);
      if (access == Access::kNone && (choice_.drops_unused_feeds || !is_possible)) continue;
      cut_.feeds.push_back(feed);
      arguments.push_back(feed.tensor);
    }
    for (const Variable& variable : cut_.variables) arguments.push_back(variable.tensor);
  }

  mlir::LogicalResult Report(llvm::Error error) const {
    if (!error) return mlir::success();
    return mlir::emitError(location_, toString(std::move(error)));
  }

  const ModelFile& file_;
  const Options& options_;
  const Extensions& extensions_;
  mlir::MLIRContext& context_;
  mlir::Location location_;
  Choice choice_;
  Weights weights_;
  Cut cut_;
};

}  // namespace
}  // namespace tf

bool IsTensorFlowModel(llvm::StringRef content) {
  return tf::FindContainer(content) != tf::Container::kNone;
}

Model ReadTensorFlowModel(const ModelFile& file, const tf::Options& options,
                          const Extensions& extensions, mlir::MLIRContext& context) {
  mlir::FailureOr<Model> model = tf::Reader(file, options, extensions, context).Read();
  return failed(model) ? Model() : std::move(*model);
}

llvm::Expected<std::vector<std::string>> ListFetchNodes(llvm::StringRef path) {
  llvm::Expected<tf::Endpoints> config = tf::ReadConfig(path);
  if (!config) return config.takeError();
  std::set<std::string> nodes;
  for (const tf::Endpoint& fetch : config->fetches) nodes.insert(fetch.tensor.node);
  return std::vector(nodes.begin(), nodes.end());
}

std::vector<std::string> SupportedTensorFlowOps() { return tf::Table().SortedOps(); }

}  // namespace graphcc
