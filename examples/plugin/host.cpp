// An editor that loads the plug-in named by its argument.
#include <dlfcn.h>

#include <iostream>
#include <memory>

#include "sdk.h"

struct Editor final : editor::Host {
    editor::Listener* listener = nullptr;

    void log(const char* text) override { std::cout << "log: " << text << '\n'; }
    void insert(const char* text) override {
        std::cout << "insert: " << text << '\n';
        if (listener) listener->inserted(text);
    }
};

int main(int count, char** arguments) {
    if (count != 2) {
        std::cerr << "usage: host PLUGIN\n";
        return 2;
    }
    void* library = dlopen(arguments[1], RTLD_NOW | RTLD_LOCAL);
    void* create = library ? dlsym(library, "create_plugin") : nullptr;
    if (!create) {
        std::cerr << dlerror() << '\n';
        return 1;
    }

    Editor host;
    std::unique_ptr<editor::Plugin> plugin(reinterpret_cast<editor::Create>(create)(host));
    host.listener = dynamic_cast<editor::Listener*>(plugin.get());
    std::cout << std::boolalpha << plugin->name() << " listens: " << (host.listener != nullptr)
              << ", exports: " << (dynamic_cast<editor::Exporter*>(plugin.get()) != nullptr) << '\n';
    if (!host.listener) return 1;

    host.insert("see you soon");
    host.insert("bye");
    std::cout << "total: " << host.listener->total() << '\n';
}
