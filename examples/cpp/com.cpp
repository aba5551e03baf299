// The C++ client of examples/com.rs. It sees interfaces only.

#include <cstdint>

#include "console.h"

#ifdef _WIN32
#define COM_CALL __stdcall
#else
#define COM_CALL
#endif

namespace com {

using HResult = std::int32_t;

struct Guid {
    std::uint32_t data1;
    std::uint16_t data2, data3;
    std::uint8_t data4[8];
};

constexpr Guid IID_IUnknown{0, 0, 0, {0xc0, 0, 0, 0, 0, 0, 0, 0x46}};
constexpr Guid IID_IDispatch{0x20400, 0, 0, {0xc0, 0, 0, 0, 0, 0, 0, 0x46}};
constexpr Guid IID_IWriter{0x5d1c7a01, 0x93b2, 0x4e6f, {0x8a, 1, 2, 3, 4, 5, 6, 7}};
constexpr Guid IID_IReader{0x5d1c7a02, 0x93b2, 0x4e6f, {0x8a, 1, 2, 3, 4, 5, 6, 7}};

struct IUnknown {
    virtual HResult COM_CALL QueryInterface(const Guid& iid, void** out) = 0;
    virtual std::uint32_t COM_CALL AddRef() = 0;
    virtual std::uint32_t COM_CALL Release() = 0;
};

struct IWriter : IUnknown {
    virtual void COM_CALL Write(std::int32_t value) = 0;
};

struct IReader : IUnknown {
    virtual std::int32_t COM_CALL Read() = 0;
};

template <class Interface>
Interface* query(IUnknown* object, const Guid& iid, const char* name) {
    void* found = nullptr;
    HResult result = object->QueryInterface(iid, &found);
    if (result < 0) {
        console::print("C++:  QueryInterface(%s) fails with %08X\n", name, result);
    } else {
        unsigned long long address = reinterpret_cast<std::uintptr_t>(found);
        console::print("C++:  QueryInterface(%s) finds %#llx\n", name, address);
    }
    return static_cast<Interface*>(found);
}

// Takes over one reference.
extern "C" void com_client(IUnknown* unknown) {
    auto* writer = query<IWriter>(unknown, IID_IWriter, "IWriter");
    auto* reader = query<IReader>(writer, IID_IReader, "IReader");
    auto* identity = query<IUnknown>(reader, IID_IUnknown, "IUnknown");
    query<IUnknown>(reader, IID_IDispatch, "IDispatch");
    console::print("C++:  QueryInterface without a result pointer fails with %08X\n",
                   reader->QueryInterface(IID_IReader, nullptr));

    writer->Write(42);
    console::print("C++:  Read() returns %d after Write(42)\n", reader->Read());

    console::print("C++:  AddRef() returns %u\n", reader->AddRef());
    IUnknown* references[] = {unknown, identity, writer, reader, reader};
    for (IUnknown* reference : references) {
        console::print("C++:  Release() returns %u\n", reference->Release());
    }
}

}  // namespace com
