// Base classes for inherited.rs whose members are hard to reach.
#include "journal.h"
#include "members.h"

#ifdef _MSC_VER
#define NOVTABLE __declspec(novtable)
#else
#define NOVTABLE
#endif

// The sanitizer would need the RTTI that comes with a table.
#ifdef __clang__
#define UNCHECKED __attribute__((no_sanitize("vptr")))
#else
#define UNCHECKED
#endif

namespace inherited {

// Nothing defines `missing`, so neither class has a table.
struct NOVTABLE Tableless {
    virtual int missing();
    virtual int linked() SYMBOL(inherited_linked);
    virtual int in_line() { return 3; }
    virtual ~Tableless() {}
};
struct NOVTABLE Lower : Tableless { virtual int also_missing(); };
int Tableless::linked() { return 2; }

extern "C" UNCHECKED int inherited_digits(Lower& it) {
    return it.missing() * 1000 + it.linked() * 100 + it.in_line() * 10 + it.also_missing();
}
extern "C" UNCHECKED void inherited_delete(Tableless* object) { delete object; }

// Abstract, so g++ leaves its destructor slots null.
class Guarded {
protected:
    Guarded();
    virtual ~Guarded();
    virtual int secret();
public:
    virtual int open() = 0;
    static int count;
};
class Plain {
protected:
    Plain();
    ~Plain();
};
int Guarded::count = 40;
Guarded::Guarded() { ++count; }
Guarded::~Guarded() { note("~Guarded", count); }
int Guarded::secret() { return 5; }
Plain::Plain() { note("Plain"); }
Plain::~Plain() { note("~Plain"); }

struct Block { long long cells[9]; };
struct Front { Front(); virtual int front(); };
struct Back { Back(); virtual Block scale(Block, double, int, int, int, int, int, int, int); };
struct Both : Front, Back {
    Both();
    Block scale(Block, double, int, int, int, int, int, int, int) override;
    int bonus = 100;
};
Front::Front() {}
int Front::front() { return 1; }
Back::Back() {}
Block Back::scale(Block block, double, int, int, int, int, int, int, int) { return block; }
Both::Both() {}
Block Both::scale(Block block, double by, int a, int b, int c, int d, int e, int f, int g) {
    for (long long& cell : block.cells) cell = int(int(cell) * by) + a + b + c + d + e + f + g + bonus;
    return block;
}
extern "C" long long inherited_scale(Back& back) {
    return back.scale({{1, 2, 3, 4, 5, 6, 7, 8, 10}}, 1.5, 1, 2, 3, 4, 5, 6, 7).cells[8];
}

}  // namespace inherited
