// Interfaces for calls.rs, C++ classes that implement them, and callers that take either kind.
#include "journal.h"

namespace calls {

struct Draw { virtual int draw() { return 1; } };
struct Save { virtual int save(int) { return 2; } };
struct Doc : Draw, Save { virtual int edit() { return 3; } };

struct Memo : Doc {
    int draw() override { return pages + 1; }
    int save(int copies) override { return pages * copies; }
    virtual int send() { return pages + 4; }
    int pages = 100;
};

extern "C" Doc* calls_memo() { static Memo memo; return &memo; }
extern "C" int calls_draw(Draw& draw) { return draw.draw(); }
extern "C" int calls_save(Save& save, int copies) { return save.save(copies); }
extern "C" int calls_edit(Doc& doc) { return doc.edit(); }
extern "C" Save* calls_as_save(Doc* doc) { return doc; }

struct Gauge { virtual int read() { return level; } virtual int own_level() { return level; } int level; };
struct Fuel : Gauge {};
struct Heat : Gauge {};
struct Panel : Fuel, Heat {
    Panel() { Fuel::level = 1; Heat::level = 2; }
    int read() override { return Fuel::level * 10 + Heat::level; }
};

extern "C" Fuel* calls_fuel() { static Panel panel; return &panel; }
extern "C" Heat* calls_heat() { return static_cast<Panel*>(calls_fuel()); }
extern "C" int calls_read(Gauge& gauge) { return gauge.read(); }
extern "C" int calls_own_level(Gauge& gauge) { return gauge.own_level(); }

struct Out {
    virtual void put(int) = 0;
    virtual void flush() = 0;
    virtual void put(float) = 0;
    virtual void peek() = 0;
    virtual void peek() const = 0;
};

struct Printer : Out {
    void put(int value) override { note("int", value); }
    void flush() override { note("flush"); }
    void put(float value) override { note("float", static_cast<int>(value)); }
    void peek() override { note("peek"); }
    void peek() const override { note("peek const"); }
};

extern "C" Out* calls_printer() { static Printer printer; return &printer; }
extern "C" void calls_use_out(Out& out) {
    out.put(1);
    out.flush();
    out.put(2.0f);
    out.peek();
    static_cast<const Out&>(out).peek();
}

struct Dev {
    virtual void probe() = 0;
    virtual ~Dev() {}
    virtual void open() = 0;
    virtual void close() = 0;
};

struct Tape : Dev {
    void probe() override { note("probe"); }
    ~Tape() override { note("destroyed"); }
    void open() override { note("open"); }
    void close() override { note("close"); }
};

extern "C" Dev* calls_new_tape() { return new Tape; }
extern "C" void calls_use_and_delete(Dev* dev) {
    dev->probe();
    dev->open();
    dev->close();
    delete dev;
}

struct Node { virtual void reset() {} int a; };
struct Leaf : Node { int b; };

extern "C" void calls_assign(Node& to, const Node& from) { to = from; }
extern "C" int calls_leaf_b(const Leaf& leaf) { return leaf.b; }

}  // namespace calls
