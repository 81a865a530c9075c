/* The cubins of the device's generation are tried, the best first, and then the PTX. */

#include "chain.h"
#include "spy.h"

static void ExpectTries(int device, const char* expected) {
  chain_instance* model;
  architecture = device;
  *cubins = '\0';
  EXPECT(chain_create(NULL, &model) == GRAPHCC_OK && strcmp(cubins, expected) == 0);
  chain_destroy(model);
}

int main(void) {
  ExpectTries(80, " sm_80");
  ExpectTries(87, " sm_86 sm_80");
  ExpectTries(90, " sm_90");
  ExpectTries(120, "");
  return 0;
}
