// Loads the plug-in named by its argument, and exits with the version that a cast finds.
#include <dlfcn.h>

namespace host {
struct Plugin {
    virtual ~Plugin() = default;
};
struct Versioned {
    virtual int version() = 0;
};
}

int main(int, char** arguments) {
    void* create = dlsym(dlopen(arguments[1], RTLD_NOW | RTLD_LOCAL), "create_plugin");
    if (!create) return 1;
    host::Plugin* plugin = reinterpret_cast<host::Plugin* (*)()>(create)();
    auto* versioned = dynamic_cast<host::Versioned*>(plugin);
    int version = versioned ? versioned->version() : 2;
    delete plugin;
    return version;
}
