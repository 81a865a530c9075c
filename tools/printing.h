// What the commands print to standard output.

#pragma once

#include "compiler/frontends/model.h"
#include "compiler/interface/interface.h"
#include "compiler/report/inspection.h"
#include "compiler/running/benchmark.h"
#include "compiler/running/check.h"
#include "compiler/running/profile.h"
#include "tools/request.h"

namespace graphcc {

void PrintSummary(const Request& request, const Interface& interface);
void PrintLatency(const Latency& latency);
void PrintProfile(llvm::ArrayRef<KernelProfile> kernels);
void PrintModel(const Model& model);
void PrintWork(llvm::StringRef entry, const report::Work& work);
void PrintAgreement(const Agreement& agreement, llvm::raw_ostream& stream);
void PrintMemory(const Interface& interface);

}  // namespace graphcc
