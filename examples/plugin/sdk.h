// What an editor gives the authors of its plug-ins.
#pragma once
#include <cstdint>

namespace editor {
class Host {
public:
    virtual void log(const char* text) = 0;
    // Sends the text to every plug-in that listens, the caller included.
    virtual void insert(const char* text) = 0;

protected:
    ~Host() = default;
};

class Plugin {
public:
    virtual ~Plugin() = default;
    virtual const char* name() const = 0;
};

// The host finds these two by dynamic_cast.
class Listener {
public:
    virtual ~Listener() = default;
    virtual void inserted(const char* text) = 0;
    virtual uint32_t total() const = 0;
};

class Exporter {
public:
    virtual ~Exporter() = default;
    virtual void save() = 0;
};

// A plug-in exports this as `create_plugin`. The host outlives the result, and deletes it.
using Create = Plugin* (*)(Host& host);
}  // namespace editor
