// Stands for Microsoft's C++ runtime. `free`, `malloc` and `_purecall` come from ucrtbase.dll.
using size_t = decltype(sizeof 0);
extern "C" __declspec(dllimport) void* malloc(size_t);
extern "C" __declspec(dllimport) void free(void*);
extern "C" int _fltused = 0;

extern void (*const type_info_vftable[])() __asm__("??_7type_info@@6B@") = {nullptr};

void* operator new(size_t size) { return malloc(size); }
void operator delete(void* object) noexcept { free(object); }
void operator delete(void* object, size_t) noexcept { operator delete(object); }
