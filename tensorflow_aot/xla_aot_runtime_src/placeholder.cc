// Some archivers warn of a library that has no symbols.
extern const char kGraphccNeedsNoRuntime;
const char kGraphccNeedsNoRuntime = 0;
