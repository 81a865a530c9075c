#include "square.h"

int main() {
  Square square;
  square.arg0() = 3;
  return square.Run() && square.result0() == 9 ? 0 : 1;
}
