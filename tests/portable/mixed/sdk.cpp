// A library in the style of a VR SDK, built for the Microsoft ABI. `sdk.rs` mirrors it.
#include <cstdint>
#include <typeinfo>

#pragma clang diagnostic ignored "-Winvalid-offsetof"
#define EXPORT extern "C" __declspec(dllexport)

namespace sdk {

struct Matrix { float m[16]; };
struct Handle { uint64_t id; };
struct Empty {};

class Display {
public:
    virtual ~Display() {}
    virtual int32_t put(int32_t value) = 0;
    virtual Matrix view(int32_t eye) = 0;
    virtual int32_t put(float value) = 0;
    virtual Handle handle() = 0;
    int32_t width = 640;
};

struct Tracker {
    virtual Handle handle() = 0;
    virtual Handle pose(int32_t, int32_t, int32_t, Empty, Handle origin) = 0;
    virtual ~Tracker() {}
};

// The library has no objects of this class, and knows it only by name.
class Plugin : public Display, public Tracker {};

static int32_t live_headsets;

class Headset : public Display, public Tracker {
public:
    Headset() { ++live_headsets; }
    ~Headset() override { --live_headsets; }
    int32_t put(int32_t value) override { return value + serial; }
    int32_t put(float value) override { return int32_t(value * 2) - serial; }
    Matrix view(int32_t eye) override {
        Matrix matrix;
        for (int i = 0; i < 16; ++i) matrix.m[i] = float(eye * i + serial);
        return matrix;
    }
    Handle handle() override { return {uint64_t(serial) << 32}; }
    Handle pose(int32_t x, int32_t y, int32_t z, Empty, Handle origin) override {
        return {origin.id + x * y * z + serial};
    }
    int32_t serial = 10;
};

EXPORT Display* new_headset() { return new Headset; }
EXPORT int32_t headsets() { return live_headsets; }

EXPORT int32_t put_int(Display* display, int32_t value) { return display->put(value); }
EXPORT int32_t put_float(Display* display, float value) { return display->put(value); }
EXPORT float last_of_view(Display* display, int32_t eye) { return display->view(eye).m[15]; }
EXPORT uint64_t display_handle(Display* display) { return display->handle().id; }
EXPORT uint64_t tracker_handle(Tracker* tracker) { return tracker->handle().id; }
EXPORT uint64_t pose(Tracker* tracker) { return tracker->pose(2, 3, 4, {}, {1000}).id; }
EXPORT int32_t serial_offset() { return __builtin_offsetof(Headset, serial); }

EXPORT void delete_display(Display* display) { delete display; }
EXPORT void delete_tracker(Tracker* tracker) { delete tracker; }

EXPORT Tracker* as_tracker(Display* display) { return dynamic_cast<Tracker*>(display); }
EXPORT void* as_plugin(Tracker* tracker) { return dynamic_cast<Plugin*>(tracker); }
EXPORT void* as_headset(Tracker* tracker) { return dynamic_cast<Headset*>(tracker); }
EXPORT void* as_whole(Tracker* tracker) { return dynamic_cast<void*>(tracker); }
EXPORT bool is_plugin(Tracker* tracker) { return typeid(*tracker) == typeid(Plugin); }
EXPORT const char* type_name(Tracker* tracker) { return typeid(*tracker).name(); }

}  // namespace sdk
