// No class here has a base, so this file gives the linker no reason to keep the runtime's
// type_info classes for those that do.
struct Left { virtual int left(); };
struct Right { virtual int right(); };

extern "C" int cast_and_call(Left& left) { return dynamic_cast<Right&>(left).right(); }
