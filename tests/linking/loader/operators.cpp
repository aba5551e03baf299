// Global operators whose memory is no start of a block, so that `free` crashes on it, and they on
// memory from `malloc`.
#include <cstdlib>
#include <new>

void* operator new(size_t size, std::align_val_t) {
    void* block;
    if (posix_memalign(&block, 256, size + 256)) throw std::bad_alloc();
    char* memory = static_cast<char*>(block) + 256;
    reinterpret_cast<size_t*>(memory)[-1] = 0;
    return memory;
}
void operator delete(void* memory, std::align_val_t) noexcept {
    if (!memory) return;
    if (static_cast<size_t*>(memory)[-1] != 0) abort();
    free(static_cast<char*>(memory) - 256);
}
void* operator new(size_t size) { return operator new(size, std::align_val_t(1)); }
void operator delete(void* memory) noexcept { operator delete(memory, std::align_val_t(1)); }
