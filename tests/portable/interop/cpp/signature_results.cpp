// Struct results as SDK headers declare them. See `signatures/results.rs`.
#include "signature_values.h"

BEGIN_UNNAMED_CLASSES
namespace signatures {

struct Rig {
    Rig();
    virtual Matrix view(int32_t eye);
    virtual Slot first();
    Slot next(int32_t step) SYMBOL(signatures_next);
    static Slot none() SYMBOL(signatures_none);
    uint64_t id;
};

Rig::Rig() : id(1ull << 40) {}

Matrix Rig::view(int32_t eye) {
    Matrix matrix;
    for (int i = 0; i < 16; ++i) matrix.items[i] = float(eye * i);
    return matrix;
}

Slot Rig::first() { return {{id}}; }
Slot Rig::next(int32_t step) { return {{id + step}}; }
Slot Rig::none() { return {{~0ull}}; }

extern "C" Rig* signatures_cpp_rig() {
    static Rig rig;
    return &rig;
}
extern "C" float signatures_last_of_view(Rig* rig, int32_t eye) { return rig->view(eye).items[15]; }
extern "C" uint64_t signatures_first(Rig* rig) { return rig->first().items[0]; }

template <class T> struct Source {
    virtual T replace(T value) = 0;
};
extern "C" uint64_t signatures_replace_slot(void* source, uint64_t value) {
    return static_cast<Source<Slot>*>(source)->replace({{value}}).items[0];
}
extern "C" double signatures_replace_double(void* source, double value) {
    return static_cast<Source<double>*>(source)->replace(value);
}

}  // namespace signatures
END_UNNAMED_CLASSES
