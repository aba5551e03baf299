// Derives from exported classes that have virtual bases and covariant results.
#include <cstdint>
#include <typeinfo>

#include "journal.h"

namespace rhombus {
// Has nothing but a vptr, so Itanium lets one subclass share it.
struct Node {
    Node();
    virtual ~Node();
    virtual int32_t weight() const;
    virtual const Node* self() const;
};

struct Core {
    explicit Core(int32_t value);
    virtual ~Core();
    virtual int32_t read() const;
    const int32_t value;
};

struct Left : virtual Node, virtual Core {
    explicit Left(int32_t left);
    ~Left() override;
    int32_t weight() const override;
    const Left* self() const override;
    const int32_t left;
};

struct Right : virtual Core {
    Right();
    ~Right() override;
    int32_t read() const override;
    const int64_t right;
};

struct Lower : Left {
    Lower();
    ~Lower() override;
};

namespace {
// Takes the `Node` from `Left`.
struct First : virtual Node {
    int64_t padding[3] = {};
};

struct Both : First, Lower, Right {
    Both() : Core(70) {}
    ~Both() override { note("~Both"); }
};

template <class T>
void use(T* volatile object) {
    Node* node = object;
    Core* core = object;
    note("weight", node->weight());
    note("read", core->read());
    note("self", node->self() == node && object->self() == static_cast<Left*>(object));
}
}  // namespace

extern "C" {
Core* rhombus_new_both() { return new Both; }
bool rhombus_is_left(const Core& core) { return typeid(core) == typeid(Left); }

void rhombus_use_complete() {
    Left left(5);
    use(&left);
}

void rhombus_use_subclass() {
    Both both;
    use(&both);
}
}
}  // namespace rhombus
