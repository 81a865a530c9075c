// Complaints about a command line, which suggest what a mistyped word was meant to be.

#pragma once

#include <CLI/CLI.hpp>
#include <string>
#include <vector>

namespace graphcc {

CLI::Validator OneOf(const std::vector<std::string>& choices);

// What follows "error: " once `app` has failed to parse.
std::string Explain(const CLI::App& app, const CLI::Error& error);

}  // namespace graphcc
