// Classes for deletion.rs, and each way in which C++ ends an object.
#include <new>

#include "journal.h"

namespace deletion {

struct Dev { Dev(); virtual ~Dev(); int dev = 0; };
struct Port { Port(); virtual ~Port(); int port = 0; };
struct alignas(64) Wide { Wide(); virtual ~Wide(); };
struct Value { Value(); ~Value(); int value = 0; };
struct alignas(64) WideValue { WideValue(); ~WideValue(); int value = 0; };

Dev::Dev() {}
Dev::~Dev() { note("~Dev"); }
Port::Port() {}
Port::~Port() { note("~Port"); }
Wide::Wide() {}
Wide::~Wide() { note("~Wide"); }
Value::Value() {}
Value::~Value() { note("~Value"); }
WideValue::WideValue() {}
WideValue::~WideValue() { note("~WideValue"); }

struct Pooled : Dev, Port {
    ~Pooled() override { note("~Pooled"); }
    static void* operator new(size_t size) { return ::operator new(size); }
    static void operator delete(void* memory) {
        note("Pooled::operator delete");
        ::operator delete(memory);
    }
};

extern "C" Dev* deletion_new_pooled_dev() { return new Pooled; }
extern "C" Port* deletion_new_pooled_port() { return new Pooled; }

#define NEW_AND_DELETE(name, Class)                                \
    extern "C" Class* deletion_new_##name() { return new Class; }  \
    extern "C" void deletion_delete_##name(Class* object) { delete object; }

NEW_AND_DELETE(dev, Dev)
NEW_AND_DELETE(port, Port)
NEW_AND_DELETE(wide, Wide)
NEW_AND_DELETE(value, Value)
NEW_AND_DELETE(wide_value, WideValue)

extern "C" void deletion_destroy_dev(Dev* dev) { dev->~Dev(); }
extern "C" void deletion_destroy_port(Port* port) { port->~Port(); }

#ifdef _MSC_VER
// What the compiler's own calls look like, but with any flags.
struct DestructorSlot { virtual void* call(unsigned flags) = 0; };
extern "C" void* deletion_call_slot(DestructorSlot* port, unsigned flags) { return port->call(flags); }
#endif

}  // namespace deletion
