// Routes allocation to the harness, and lets it survive a step that crashes.
#include "driver.h"

#include <new>

size_t position_of(const std::type_info& type, const std::type_info* const* types) {
    size_t position = 0;
    while (types[position] && *types[position] != type) ++position;
    return position;
}

using std::align_val_t;
void* operator new(size_t size) { return (void*)allocate(size, 0); }
void* operator new(size_t size, align_val_t align) { return (void*)allocate(size, (size_t)align); }
void operator delete(void* p) noexcept { deallocate((size_t)p, 0); }
void operator delete(void* p, align_val_t) noexcept { deallocate((size_t)p, 0); }
void operator delete(void* p, size_t size) noexcept { deallocate((size_t)p, size); }
void operator delete(void* p, size_t size, align_val_t) noexcept { deallocate((size_t)p, size); }

#if defined _MSC_VER

static void catch_crashes() {}

// Also takes the exception into which the runtime turns a crash in dynamic_cast.
static bool guard(Driver driver, size_t self, size_t operation, size_t* result) {
    __try {
        *result = driver(self, operation);
        return true;
    } __except (1) {
        return false;
    }
}

#else

static volatile bool is_guarded;

#if defined _WIN32

extern "C" void* AddVectoredExceptionHandler(unsigned long is_first, long (*handler)(unsigned**));

// Unlike longjmp, the built-in does not unwind, which cannot be done from address 0.
static void* recovery[5];
#define SET_RECOVERY() __builtin_setjmp(recovery)

static void catch_crashes() {
    AddVectoredExceptionHandler(1, [](unsigned** code) -> long {
        const unsigned access_violation = 0xC0000005;
        if (is_guarded && **code == access_violation) __builtin_longjmp(recovery, 1);
        return 0;
    });
}

#else

#include <setjmp.h>
#include <signal.h>

static sigjmp_buf recovery;
#define SET_RECOVERY() sigsetjmp(recovery, 0)

static void catch_crashes() {
    struct sigaction action = {};
    action.sa_flags = SA_NODEFER;
    action.sa_handler = [](int) {
        if (is_guarded) siglongjmp(recovery, 1);
        signal(SIGSEGV, SIG_DFL);
    };
    sigaction(SIGSEGV, &action, nullptr);
}

#endif

static bool guard(Driver driver, size_t self, size_t operation, size_t* result) {
    if (SET_RECOVERY()) {
        is_guarded = false;
        return false;
    }
    is_guarded = true;
    *result = driver(self, operation);
    is_guarded = false;
    return true;
}

#endif

struct Runtime {
    decltype(::guard)* guard;
    bool is_gcc;
};

extern "C" const Runtime* start_runtime() {
#ifdef __clang__
    static const Runtime runtime = {guard, false};
#else
    static const Runtime runtime = {guard, true};
#endif
    catch_crashes();
    return &runtime;
}
