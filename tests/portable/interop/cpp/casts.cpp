// Hierarchies for casts.rs, and C++'s own casts on any object of them.
#include <typeinfo>

#include "journal.h"

namespace casts {

struct Root { Root(); virtual ~Root(); int root = 0; };
struct Left : Root { Left(); ~Left() override; int left = 0; };
struct Right : Root { Right(); ~Right() override; int right = 0; };
struct Side { Side(); virtual ~Side(); int side = 0; };
struct Pair : Left, Side { Pair(); ~Pair() override; };

Root::Root() {}
Root::~Root() {}
Left::Left() {}
Left::~Left() {}
Right::Right() {}
Right::~Right() {}
Side::Side() {}
Side::~Side() {}
Pair::Pair() {}
Pair::~Pair() {}

// Rust defines these two. Their undefined key functions keep C++ from emitting tables or RTTI.
struct Open : Left, Side { virtual void key(); };
struct Sealed final : Open { void key() override; };

template <class Source> static void cast_to_all(const Source* source, const void** results) {
    results[0] = dynamic_cast<const Root*>(source);
    results[1] = dynamic_cast<const Left*>(source);
    results[2] = dynamic_cast<const Right*>(source);
    results[3] = dynamic_cast<const Side*>(source);
    results[4] = dynamic_cast<const Pair*>(source);
}

extern "C" void casts_from_root(const Root* root, const void** results) { cast_to_all(root, results); }
extern "C" void casts_from_left(const Left* left, const void** results) { cast_to_all(left, results); }
extern "C" void casts_from_side(const Side* side, const void** results) { cast_to_all(side, results); }

extern "C" const void* casts_root_to_void(const Root* root) { return dynamic_cast<const void*>(root); }
extern "C" const void* casts_side_to_void(const Side* side) { return dynamic_cast<const void*>(side); }
extern "C" const Open* casts_side_to_open(const Side* side) { return dynamic_cast<const Open*>(side); }
extern "C" const Sealed* casts_root_to_sealed(const Root* root) { return dynamic_cast<const Sealed*>(root); }
extern "C" const Sealed* casts_side_to_sealed(const Side* side) { return dynamic_cast<const Sealed*>(side); }

extern "C" bool casts_reference_throws(const Side& side) {
    try {
        (void)dynamic_cast<const Right&>(side);
        return false;
    } catch (...) {
        return true;
    }
}

extern "C" bool casts_same_type(const Root& root, const Side& side) { return typeid(root) == typeid(side); }
extern "C" const char* casts_type_name(const Side& side) { return typeid(side).name(); }

extern "C" void casts_note_type(const Side& side) {
    const std::type_info& type = typeid(side);
    note(type == typeid(Side)     ? "Side"
         : type == typeid(Pair)   ? "Pair"
         : type == typeid(Open)   ? "Open"
         : type == typeid(Sealed) ? "Sealed"
                                  : "unknown");
}

// An object, and the subobjects to cast from.
struct Views {
    const void* top;
    const Root* roots[2];
    const Left* left;
    const Side* side;
};

struct Siblings : Side, Left {
    Views views() { return {this, {this}, this, this}; }
};
struct BelowPair : Pair {
    Views views() { return {this, {this}, this, this}; }
};
struct Repeated : Left, Right, Side {
    Views views() { return {this, {static_cast<Left*>(this), static_cast<Right*>(this)}, this, this}; }
};
struct PrivateSide : Left, private Side {
    Views views() { return {this, {this}, this, this}; }
};
struct PrivatePair : Right, private Pair {
    Views views() { return {this, {static_cast<Left*>(this), static_cast<Right*>(this)}, this, this}; }
};

struct Upper : virtual Left { int upper = 0; };
struct Lower : virtual Left, virtual Side { int lower = 0; };
struct Diamond : Upper, Lower {
    Views views() { return {this, {this}, this, this}; }
};
struct Secret : private virtual Left { int secret = 0; };
struct HalfPrivate : Secret, Lower {
    Views views() {
        Lower* lower = this;
        return {this, {lower}, lower, lower};
    }
};

// Its virtual base moves in a subclass, while its second base keeps its table.
using Check = void(const Side*, const Left*);
struct Middle : Right, Side, virtual Left {
    explicit Middle(Check* check) { check(this, this); }
};
struct Moved : Middle {
    explicit Moved(Check* check) : Middle(check) { check(this, this); }
    long long room[5] = {};
};

extern "C" void casts_construct_middles(Check* check) {
    Middle complete(check);
    Moved moved(check);
}

#define EXPORT(name, Class) \
    extern "C" const Views* casts_##name() { static Class object; static Views views = object.views(); return &views; }

EXPORT(siblings, Siblings)
EXPORT(below_pair, BelowPair)
EXPORT(repeated, Repeated)
EXPORT(private_side, PrivateSide)
EXPORT(private_pair, PrivatePair)
EXPORT(diamond, Diamond)
EXPORT(half_private, HalfPrivate)

}  // namespace casts
