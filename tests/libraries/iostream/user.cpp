#include <sstream>

// What the Rust subclass has to be, byte for byte.
struct Pipe : std::iostream {
    struct Buffer : std::streambuf { char state[40]; } buffer;
    void* dropped;
};

extern "C" size_t iostream_subclass_size() { return sizeof(Pipe); }

extern "C" int iostream_round_trip(std::iostream& stream) {
    int first = 0, second = 0;
    stream << 40 << ' ' << std::hex << 255 << '\n';
    stream >> std::dec >> first >> std::hex >> second;
    return stream ? first + second : -1;
}

extern "C" std::ostream* iostream_as_ostream(std::ios_base& base) {
    return dynamic_cast<std::ostream*>(&base);
}

extern "C" std::ios* iostream_new_stringstream() { return new std::stringstream("x"); }

extern "C" void iostream_delete(std::ios* stream) { delete stream; }
