// Knows no class. Loads host.cpp as a library, and with it the Rust library that it links.
#include <dlfcn.h>

int main(int, char** arguments) {
    void* run = dlsym(dlopen("./host.so", RTLD_NOW | RTLD_LOCAL), "run");
    return reinterpret_cast<int (*)(const char*)>(run)(arguments[1]);
}
