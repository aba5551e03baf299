// Objects among arguments of every other kind, for values/arguments.rs and values/variadic.rs.
#include "members.h"
#include "values.h"
#include <stdarg.h>

namespace values {

struct Pair { float x, y; };
struct Wide { int64_t a, b, c; };
struct Byte { ~Byte(); uint8_t value; };
Byte::~Byte() { note("~Byte", value); }

struct Mixer {
    Mixer();
    virtual ~Mixer();
    virtual Anchor crowded(int8_t a, double b, Anchor c, int64_t d, Pair e, Wide f, int g, int h,
                           int i, Byte j, float k, int l, Anchor m);
    virtual Byte tiny();
    virtual Wide STDCALL wide(int a, Anchor b);
    virtual double CDECL real(Byte a, Anchor b);
    virtual int64_t large(Anchor a, int64_t b);
};

Mixer::Mixer() {}
Mixer::~Mixer() {}

Anchor Mixer::crowded(int8_t a, double b, Anchor c, int64_t d, Pair e, Wide f, int g, int h, int i,
                      Byte j, float k, int l, Anchor m) {
    const double all[] = {double(a), b, double(c.id), double(d), e.x, e.y, double(f.a), double(f.b),
                          double(f.c), double(g), double(h), double(i), double(j.value), k,
                          double(l), double(m.id)};
    int hash = 0;
    for (double value : all) hash = (hash * 31 + int(value)) % 1000003;
    return Anchor(hash);
}

Byte Mixer::tiny() { return Byte{9}; }
Wide STDCALL Mixer::wide(int a, Anchor b) { return Wide{a, b.id, a + b.id}; }
double CDECL Mixer::real(Byte a, Anchor b) { return a.value + b.id / 2.0; }
int64_t Mixer::large(Anchor a, int64_t b) { return a.id + b; }

extern "C" void values_mix(Mixer& mixer) {
    note("crowded", mixer.crowded(1, 2, Anchor(3), 4, {5, 6}, {7, 8, 9}, 10, 11, 12, Byte{13}, 14,
                                  15, Anchor(16)).id);
    note("tiny", mixer.tiny().value);
    note("wide", ptrdiff_t(mixer.wide(20, Anchor(21)).c));
    note("real", ptrdiff_t(2 * mixer.real(Byte{22}, Anchor(23))));
    note("large", ptrdiff_t(mixer.large(Anchor(24), int64_t(25) << 32) >> 32));
}

// Each letter of `kinds` is the promoted type of one argument.
static int64_t digits(const char* kinds, va_list list) {
    int64_t number = 0;
    for (; *kinds; ++kinds) {
        number = number * 10 + (*kinds == 'i'   ? va_arg(list, int)
                                : *kinds == 'l' ? va_arg(list, int64_t)
                                : *kinds == 'd' ? int64_t(va_arg(list, double))
                                                : *va_arg(list, const int*));
    }
    return number;
}

struct Logger {
    Logger();
    virtual ~Logger();
    virtual int64_t log(const char* kinds, ...);
    virtual Wide spread(const char* kinds, ...);
    virtual int level();
    int64_t offset = 0;
};

Logger::Logger() {}
Logger::~Logger() {}
int Logger::level() { return 1; }

int64_t Logger::log(const char* kinds, ...) {
    va_list list;
    va_start(list, kinds);
    int64_t number = digits(kinds, list);
    va_end(list);
    return number + offset;
}

Wide Logger::spread(const char* kinds, ...) {
    va_list list;
    va_start(list, kinds);
    int64_t number = digits(kinds, list);
    va_end(list);
    return Wide{number, offset, level()};
}

extern "C" int64_t values_log(Logger& logger) {
    return logger.log("idl", 1, 2.0, int64_t(3)) * 10 + logger.spread("d", 4.0).c;
}

}  // namespace values
