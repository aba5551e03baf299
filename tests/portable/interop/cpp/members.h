// Attributes of member functions that are spelt alike on every target.
#pragma once

// Gives a member one symbol in every ABI, so that its `link_name` needs no `cfg`.
#define SYMBOL(name) __asm__(SYMBOL_PREFIX(__USER_LABEL_PREFIX__) #name)
#define SYMBOL_PREFIX(prefix) SYMBOL_TEXT(prefix)
#define SYMBOL_TEXT(text) #text

// Only 32-bit Windows has several conventions. `THISCALL` is its default.
#if defined(_WIN32) && defined(__i386__)
#define STDCALL __stdcall
#define CDECL __cdecl
#else
#define STDCALL
#define CDECL
#endif
#define THISCALL
