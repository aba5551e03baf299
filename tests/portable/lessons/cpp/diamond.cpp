// The twin of examples/diamond.rs. It prints the lines of the layout and the dump that concern the
// virtual base.

#include "twin.h"

namespace twin::diamond {

struct Device {
    explicit Device(int port) : port(port) { print("Device(%d)\n", port); }
    virtual void read() { print("Device::read\n"); }
    virtual ~Device() { print("~Device()\n"); }
    int port;
};

struct Reader : virtual Device {
    Reader() : Device(1) {
        print("Reader(): Device is %d bytes on\n", distance(this, static_cast<Device*>(this)));
    }
    void read() override { print("Reader::read, port %d, %d received\n", port, received); }
    ~Reader() override { print("~Reader()\n"); }
    int received = 0;
};

struct Writer : virtual Device {
    Writer() : Device(2) {
        print("Writer(): Device is %d bytes on\n", distance(this, static_cast<Device*>(this)));
    }
    ~Writer() override { print("~Writer(), %d sent\n", sent); }
    int sent = 0;
};

struct Modem : Reader, Writer {
    Modem() : Device(3) {}
};

static int word(const void* object, int index) {
    return int(reinterpret_cast<const std::ptrdiff_t*>(vptr(object))[index]);
}

extern "C" void diamond_twin() {
    delete new Reader;
    Modem* modem = new Modem;
    Writer* writer = modem;
    Device* device = modem;

    print("Modem: size %d, align %d\n", int(sizeof(Modem)), int(alignof(Modem)));
    print("%d |   received: i32\n", distance(modem, &modem->received));
    print("%d | base Writer\n", distance(modem, writer));
    print("%d | virtual base Device\n", distance(modem, device));
    print("%d |   port: i32\n", distance(modem, &modem->port));
    print("virtual base Device at offset %d\n", distance(modem, device));
#ifndef _MSC_VER
    print("[-3] vbase offset %d (Device)\n", word(modem, -3));
    print("[-3] vbase offset %d (Device)\n", word(writer, -3));
    print("[-4] vcall offset %d\n[-3] vcall offset %d\n", word(device, -4), word(device, -3));
    print("[-2] offset-to-top %d\n", word(device, -2));
    print("[0] * Reader::read [thunk: this %d]\n", word(device, -3));
#else
    (void)word;
#endif

    writer->read();
    print("cast to Writer, %d bytes back\n", distance(dynamic_cast<Writer*>(device), device));
    delete device;
}

}  // namespace twin::diamond
