#include <iomanip>
#include <istream>
#include <ostream>

extern "C" size_t streambuf_size() { return sizeof(std::streambuf); }

// Returns what tellp does, or -2 if the stream has failed.
extern "C" long streambuf_write(std::streambuf& buffer) {
    std::ostream out(&buffer);
    out.imbue(std::locale::classic());
    out << "pi is " << std::setprecision(3) << 3.14159 << ", 255 is " << std::hex << 255 << std::endl;
    return out ? long(out.tellp()) : -2;
}

extern "C" int streambuf_sum(std::streambuf& buffer) {
    std::istream in(&buffer);
    int sum = 0;
    for (int number; in >> number;) sum += number;
    return sum;
}
