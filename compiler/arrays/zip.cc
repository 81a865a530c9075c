#include "compiler/arrays/zip.h"

#include <zip.h>

#include <algorithm>
#include <array>
#include <memory>

namespace graphcc {
namespace {

template <auto kRelease>
struct Releaser {
  void operator()(auto* handle) const { kRelease(handle); }
};

using Archive = std::unique_ptr<zip_t, Releaser<zip_discard>>;
using File = std::unique_ptr<zip_file_t, Releaser<zip_fclose>>;
using Source = std::unique_ptr<zip_source_t, Releaser<zip_source_free>>;

constexpr zip_uint16_t kFirstDosDate = (1 << 5) | 1;  // 1 January 1980.

llvm::Error ToError(zip_error_t* error) {
  return llvm::createStringError(zip_error_strerror(error));
}

Source SourceOf(llvm::StringRef bytes) {
  return Source(zip_source_buffer_create(bytes.data(), bytes.size(), /*freep=*/0, nullptr));
}

llvm::Expected<Archive> Open(const Source& source, int flags) {
  zip_error_t error;
  zip_error_init(&error);
  std::unique_ptr<zip_error_t, Releaser<zip_error_fini>> finish(&error);
  Archive archive(zip_open_from_source(source.get(), flags, &error));
  if (!archive) return ToError(&error);
  zip_source_keep(source.get());  // The archive took one reference.
  return archive;
}

// Grows with the data that `read` really gives, whatever size the archive claims.
bool ReadAll(llvm::function_ref<zip_int64_t(void*, zip_uint64_t)> read, std::string& content) {
  std::array<char, 1 << 16> chunk;
  zip_int64_t size = 0;
  while ((size = read(chunk.data(), chunk.size())) > 0) content.append(chunk.data(), size);
  return size == 0;
}

llvm::Expected<std::string> ReadMember(zip_t* archive, zip_int64_t index, uint64_t max_bytes) {
  const File file(zip_fopen_index(archive, index, 0));
  if (!file) return ToError(zip_get_error(archive));
  std::string content;
  const auto read = [&](void* to, zip_uint64_t size) {
    return zip_fread(file.get(), to, std::min<uint64_t>(size, max_bytes - content.size()));
  };
  if (!ReadAll(read, content)) return ToError(zip_file_get_error(file.get()));
  return content;
}

bool Add(zip_t* archive, const ZipMember& member) {
  Source source = SourceOf(member.content);
  zip_int64_t index = zip_file_add(archive, member.name.c_str(), source.get(), ZIP_FL_ENC_UTF_8);
  if (index < 0) return false;
  zip_source_keep(source.get());  // The archive took one reference.
  return zip_set_file_compression(archive, index, ZIP_CM_STORE, 0) == 0 &&
         zip_file_set_dostime(archive, index, 0, kFirstDosDate, 0) == 0;
}

}  // namespace

llvm::Expected<llvm::StringMap<ReadPrefix>> OpenZip(llvm::StringRef archive) {
  std::shared_ptr<zip_t> zip;
  if (llvm::Error error = Open(SourceOf(archive), ZIP_RDONLY).moveInto(zip)) return error;
  llvm::StringMap<ReadPrefix> members;
  for (zip_int64_t i = 0; i < zip_get_num_entries(zip.get(), 0); ++i) {
    const char* name = zip_get_name(zip.get(), i, 0);
    if (name == nullptr) return ToError(zip_get_error(zip.get()));
    members[name] = [zip, i](uint64_t max_bytes) { return ReadMember(zip.get(), i, max_bytes); };
  }
  return members;
}

llvm::Expected<std::string> Zip(llvm::ArrayRef<ZipMember> members) {
  Source output = SourceOf({});
  llvm::Expected<Archive> opened = Open(output, ZIP_TRUNCATE);
  if (!opened) return opened.takeError();
  zip_t* zip = opened->get();
  zip_set_archive_flag(zip, ZIP_AFL_CREATE_OR_KEEP_FILE_FOR_EMPTY_ARCHIVE, 1);
  for (const ZipMember& member : members) {
    if (!Add(zip, member)) return ToError(zip_get_error(zip));
  }
  if (zip_close(zip) != 0) return ToError(zip_get_error(zip));
  std::ignore = opened->release();  // Closing freed it.

  std::string archive;
  auto read = [&](void* to, zip_uint64_t size) { return zip_source_read(output.get(), to, size); };
  if (zip_source_open(output.get()) != 0 || !ReadAll(read, archive)) {
    return ToError(zip_source_error(output.get()));
  }
  return archive;
}

}  // namespace graphcc
