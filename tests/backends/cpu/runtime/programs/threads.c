/* An instance's threads. The linker's --wrap shows what the object asks of the system. */

#define _GNU_SOURCE
#include <dirent.h>
#include <errno.h>
#include <fenv.h>
#include <pthread.h>
#include <sched.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/compiler/interface/programs/check.h"
#include "wide.h"

typedef struct Results {
  float product[wide_OUTPUT_ELEMENTS_result0];
  float sums[wide_OUTPUT_ELEMENTS_result1];
  float copy[wide_OUTPUT_ELEMENTS_result2];
} Results;

static float x[wide_INPUT_ELEMENTS_arg0];
static float w[wide_INPUT_ELEMENTS_arg1];
static Results expected;
static Results actual;

static int started;
static int joined;
static int thread_limit = 1000;

int __real_pthread_create(pthread_t*, const pthread_attr_t*, void* (*)(void*), void*);
int __real_pthread_join(pthread_t, void**);

int __wrap_pthread_create(pthread_t* thread, const pthread_attr_t* attributes, void* (*run)(void*),
                          void* argument) {
  if (started - joined >= thread_limit) return EAGAIN;
  ++started;
  return __real_pthread_create(thread, attributes, run, argument);
}

int __wrap_pthread_join(pthread_t thread, void** result) {
  ++joined;
  return __real_pthread_join(thread, result);
}

static wide_instance* Create(int32_t threads, graphcc_parallel_for parallel_for, void* pool) {
  const graphcc_options options = {sizeof options, threads, parallel_for, pool, NULL};
  wide_instance* model;
  EXPECT(wide_create(&options, &model) == GRAPHCC_OK);
  return model;
}

static void Invoke(wide_instance* model, Results* results) {
  memset(results, 0xFF, sizeof *results);
  const void* inputs[] = {x, w};
  void* outputs[] = {results->product, results->sums, results->copy};
  EXPECT(wide_invoke(model, inputs, outputs) == GRAPHCC_OK);
}

static void ComputeExpected(void) {
  wide_instance* model = Create(1, NULL, NULL);
  Invoke(model, &expected);
  wide_destroy(model);
  EXPECT(memcmp(expected.copy, x, sizeof x) == 0);
}

static void ExpectSameBits(wide_instance* model) {
  for (int call = 0; call < 10; ++call) {
    Invoke(model, &actual);
    EXPECT(memcmp(&actual, &expected, sizeof actual) == 0);
  }
}

static void TestThreads(int32_t threads, int expected_threads) {
  wide_instance* model = Create(threads, NULL, NULL);
  EXPECT(started - joined == expected_threads - 1);
  ExpectSameBits(model);
  wide_destroy(model);
  EXPECT(started == joined);
}

static void TestCounts(void) {
  const int32_t counts[] = {1, 2, 3, 4, 7, 16, 61};
  for (size_t i = 0; i < sizeof counts / sizeof *counts; ++i) TestThreads(counts[i], counts[i]);
  TestThreads(0, 1);
  cpu_set_t cores;
  EXPECT(sched_getaffinity(0, sizeof cores, &cores) == 0);
  TestThreads(-1, CPU_COUNT(&cores));

  for (thread_limit = 0; thread_limit < 3; ++thread_limit) TestThreads(8, thread_limit + 1);
  thread_limit = 1000;
}

static int CountSleepers(void) {
  int sleepers = 0;
  DIR* threads = opendir("/proc/self/task");
  for (const struct dirent* thread; (thread = readdir(threads)) != NULL;) {
    char path[300];
    char state = 0;
    snprintf(path, sizeof path, "/proc/self/task/%s/stat", thread->d_name);
    FILE* file = fopen(path, "r");
    if (file == NULL) continue;
    sleepers += fscanf(file, "%*d (%*[^)]) %c", &state) == 1 && state == 'S';
    fclose(file);
  }
  closedir(threads);
  return sleepers;
}

static void TestIdleWorkersSleep(void) {
  wide_instance* model = Create(4, NULL, NULL);
  for (int round = 0; round < 3; ++round) {
    ExpectSameBits(model);
    while (CountSleepers() < 3) usleep(1000);
  }
  wide_destroy(model);
}

static void TestFork(void) {
  wide_instance* model = Create(3, NULL, NULL);
  ExpectSameBits(model);
  const pid_t child = fork();
  ExpectSameBits(model);
  wide_destroy(model);
  if (child == 0) _exit(0);
  int status;
  EXPECT(waitpid(child, &status, 0) == child && status == 0);
}

typedef struct Item {
  void (*work)(void*, int32_t);
  void* argument;
  int32_t index;
  pthread_t thread;
} Item;

static void* RunItem(void* pointer) {
  const Item* item = pointer;
  fesetround(FE_DOWNWARD);
  item->work(item->argument, item->index);
  EXPECT(fegetround() == FE_DOWNWARD);
  return NULL;
}

/* The calling thread does none of the work, and the others have a mode of their own. */
static void OnNewThreads(void* calls, int32_t count, void (*work)(void*, int32_t), void* argument) {
  ++*(int*)calls;
  Item items[3];
  EXPECT(count >= 2 && count <= 3);
  for (int32_t i = 0; i < count; ++i) {
    items[i] = (Item){work, argument, i, 0};
    EXPECT(pthread_create(&items[i].thread, NULL, RunItem, &items[i]) == 0);
  }
  for (int32_t i = 0; i < count; ++i) pthread_join(items[i].thread, NULL);
}

static void TestCallersPool(void) {
  int calls = 0;
  wide_instance* model = Create(3, OnNewThreads, &calls);
  EXPECT(started == joined);
  ExpectSameBits(model);
  wide_destroy(model);
  EXPECT(calls >= 30);

  calls = 0;
  model = Create(1, OnNewThreads, &calls);
  ExpectSameBits(model);
  wide_destroy(model);
  EXPECT(calls == 0);

  const graphcc_options cut = {offsetof(graphcc_options, pool), 2, OnNewThreads, &calls, NULL};
  EXPECT(wide_create(&cut, &model) == GRAPHCC_INVALID_OPTION);
}

static void TestWorkersAdoptTheMode(void) {
  wide_instance* model = Create(2, NULL, NULL);
  ExpectSameBits(model);
  EXPECT(fesetround(FE_UPWARD) == 0);
  ComputeExpected();
  EXPECT(memcmp(&actual, &expected, sizeof actual) != 0);
  ExpectSameBits(model);
  wide_destroy(model);
  TestCallersPool();
  EXPECT(fegetround() == FE_UPWARD);
}

int main(void) {
  for (size_t i = 0; i < sizeof x / sizeof *x; ++i) x[i] = (float)(i % 101) / 97;
  for (size_t i = 0; i < sizeof w / sizeof *w; ++i) w[i] = (float)(i % 89) / 83;
  ComputeExpected();
  TestCounts();
  TestIdleWorkersSleep();
  TestFork();
  TestCallersPool();
  TestWorkersAdoptTheMode();
  return 0;
}
