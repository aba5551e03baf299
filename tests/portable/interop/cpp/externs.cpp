// A small library for externs.rs to call and to derive from.
#include "journal.h"
#include "members.h"

namespace externs {

struct Task { virtual int run() = 0; };
extern "C" int externs_drive(Task& task) { return task.run(); }

struct Stop { virtual ~Stop(); virtual bool now() = 0; };
Stop::~Stop() { note("~Stop"); }

struct Engine {
    Engine();
    explicit Engine(int limit);
    void attach(Stop*) SYMBOL(externs_attach);
    void detach() SYMBOL(externs_detach);
    int spin() SYMBOL(externs_spin);
    static int version();
    Stop* stop = nullptr;
    int limit;
};
Engine::Engine() : limit(100) {}
Engine::Engine(int limit) : limit(limit) {}
void Engine::attach(Stop* attached) { stop = attached; }
void Engine::detach() { stop = nullptr; }
int Engine::spin() {
    int turns = 0;
    while (turns < limit && !(stop && stop->now())) turns++;
    return turns;
}
int Engine::version() { return 7; }

struct Top { Top(); virtual int a(); int top = 10; };
struct Mid : Top { Mid(); virtual int b(); int mid = 20; };
Top::Top() {}
int Top::a() { return top; }
Mid::Mid() {}
int Mid::b() { return mid; }

// `class` is part of a Microsoft name.
class Extra { public: Extra(); virtual int c(); virtual int d(); int extra = 30; };
struct Joined : Mid, Extra { Joined(); int c() override; int joined = 40; };
Extra::Extra() {}
int Extra::c() { return extra; }
int Extra::d() { return extra + 1; }
Joined::Joined() {}
int Joined::c() { return joined; }

extern "C" int externs_a(Top& top) { return top.a(); }
extern "C" int externs_b(Mid& mid) { return mid.b(); }
extern "C" int externs_c(Extra& extra) { return extra.c(); }
extern "C" int externs_d(Extra& extra) { return extra.d(); }

struct Anchor { Anchor(); virtual bool ok(); Anchor* me; };
Anchor::Anchor() : me(this) {}
bool Anchor::ok() { return me == this; }

struct Boot { Boot(); virtual ~Boot(); virtual int stage(); };
extern "C" void externs_probe(Boot& boot) { note("stage", boot.stage()); }
Boot::Boot() { externs_probe(*this); }
Boot::~Boot() { externs_probe(*this); }
int Boot::stage() { return 1; }

struct Port { Port(); virtual void write(int); virtual void changed(); int last = 0; };
Port::Port() {}
void Port::write(int value) {
    last = value;
    changed();
}
void Port::changed() {}
extern "C" void externs_write(Port& port, int value) { port.write(value); }

}  // namespace externs
