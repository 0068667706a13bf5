#pragma once
#include <cstdlib>
#define TUNE(name, usual)                                                                \
  ([] {                                                                                  \
    static const int tuned = std::getenv(#name) ? std::atoi(std::getenv(#name)) : usual; \
    return tuned;                                                                        \
  }())
