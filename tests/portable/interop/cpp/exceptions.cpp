// Throws beneath the Rust frames of exceptions.rs, and catches above them.
#include "journal.h"

namespace exceptions {

struct Error { int code; };

struct First { virtual void first() = 0; };
struct Second { virtual void second() = 0; };

struct Fussy { Fussy(); virtual ~Fussy(); virtual void refuse(int code); };
Fussy::Fussy() {}
Fussy::~Fussy() { note("~Fussy"); }
void Fussy::refuse(int code) { throw Error{code}; }

struct Doomed { Doomed(); virtual ~Doomed(); };
Doomed::Doomed() { throw Error{9}; }
Doomed::~Doomed() { note("~Doomed"); }

template <class Action> static void catching(Action action) {
    try {
        action();
    } catch (const Error& error) {
        note("caught", error.code);
    }
}

extern "C" void exceptions_call_first(First& object) { catching([&] { object.first(); }); }
extern "C" void exceptions_call_second(Second& object) { catching([&] { object.second(); }); }
extern "C" void exceptions_call(void (*function)()) { catching(function); }

}  // namespace exceptions
