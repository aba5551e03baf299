// Stands for Microsoft's C++ runtime. `malloc` and `_purecall` come from ucrtbase.dll, and so does
// `free` unless STATIC is defined.
using size_t = decltype(sizeof 0);
extern "C" __declspec(dllimport) void* malloc(size_t);
extern "C" __declspec(dllimport) void free(void*);
extern "C" int _fltused = 0;

class type_info {
public:
    virtual ~type_info();
};
type_info::~type_info() {}
type_info* keeps_the_table() { return new type_info; }

void* operator new(size_t size) { return malloc(size); }
#ifdef STATIC
static void* volatile free_list;
__declspec(noinline) void operator delete(void* object) noexcept { free_list = object; }
#else
__declspec(noinline) void operator delete(void* object) noexcept { free(object); }
#endif
__declspec(noinline) void operator delete(void* object, size_t) noexcept { operator delete(object); }
