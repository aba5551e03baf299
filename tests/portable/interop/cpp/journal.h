// The running test's list of events; journal.rs keeps it.
#pragma once
#include <cstddef>

extern "C" void journal_text(const char* text);
extern "C" void journal_number(const char* label, ptrdiff_t number);

inline void note(const char* text) { journal_text(text); }
inline void note(const char* label, ptrdiff_t number) { journal_number(label, number); }

inline ptrdiff_t distance(const void* from, const void* to) {
    return static_cast<const char*>(to) - static_cast<const char*>(from);
}
