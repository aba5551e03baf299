// Usage: PROGRAM COUNT ROUNDS [LOOP FACTORY]...
// Prints a line for each pair: the loop's result and its best time per operation in nanoseconds.
// Under callgrind, each round of each pair also leaves a profile.
#include "classes.h"

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>
#include <valgrind/callgrind.h>

int opaque(int n) { return n; }

template <class Function> static Function *find(const char *name) {
    void *address = dlsym(RTLD_DEFAULT, name);
    if (!address) {
        std::fprintf(stderr, "no function is called %s\n", name);
        std::exit(2);
    }
    return reinterpret_cast<Function *>(address);
}

int main(int argc, char **argv) {
    if (argc < 3) return 2;
    const long count = std::atol(argv[1]), rounds = std::atol(argv[2]);
    for (int next = 3; next + 1 < argc; next += 2) {
        Loop *loop = find<Loop>(argv[next]);
        Factory *make = find<Factory>(argv[next + 1]);
        // The first run binds symbols and fills the allocator's cache.
        const long result = loop(make, 1);
        auto best = std::chrono::steady_clock::duration::max();
        for (long round = 0; round < rounds; ++round) {
            const auto start = std::chrono::steady_clock::now();
            CALLGRIND_ZERO_STATS;
            loop(make, count);
            CALLGRIND_DUMP_STATS;
            const auto took = std::chrono::steady_clock::now() - start;
            if (took < best) best = took;
        }
        std::printf("%ld %f\n", result,
                    std::chrono::duration<double, std::nano>(best).count() / count);
    }
}
