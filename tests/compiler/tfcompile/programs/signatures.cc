// The classes of models/signatures.

#include <dirent.h>

#include "check.h"
#include "odd.h"
#include "plain.h"
#include "square.h"
#include "third_party/eigen3/unsupported/Eigen/CXX11/Tensor"

static void SortedByKey() {
  a::Model model;
  EXPECT(model.LookupArgIndex("feed_first") == 0 && model.LookupArgIndex("feed_third") == 2);
  EXPECT(model.LookupResultIndex("fetch_twice") == 1 && model.LookupArgIndex("first") == -1);
  model.arg_feed_first(1, 2) = 4;
  model.arg_feed_second(0) = model.arg_feed_second(1) = 1.5;
  model.arg_feed_third(1) = 2;
  EXPECT(model.Run() && model.result_fetch_twice(1, 2) == 8);
  EXPECT(!model.result_fetch_less(0) && model.result_fetch_less(1));
}

static void OddNames() {
  b::Model model;
  model.arg_feed_scope_a(0, 1) = 5;
  EXPECT(model.Run() && model.result0(0, 1) == 10);
  EXPECT(model.LookupResultIndex("fetch_\"}; *_ $c$ ?\?_\n#error \\") == 0);
}

static int CountThreads() {
  DIR* tasks = opendir("/proc/self/task");
  int count = 0;
  while (const dirent* entry = readdir(tasks)) count += entry->d_name[0] != '.';
  closedir(tasks);
  return count;
}

struct Pool {
  int numThreads() const { return 3; }
};

static void Threads() {
  Square square;
  for (int i = 0; i < square.arg0_count(); ++i) square.arg0_data()[i] = 1;
  EXPECT(square.Run() && square.result0(255, 255) == 256 && CountThreads() == 1);
  const Pool pool;
  square.set_thread_pool(&pool);
  square.arg0(255, 0) = 2;
  EXPECT(square.Run() && square.result0(255, 255) == 257 && CountThreads() == 3);
}

int main() {
  SortedByKey();
  OddNames();
  Threads();
}
