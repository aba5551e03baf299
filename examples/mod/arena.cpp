// The closed program. It is optimised and stripped, exports nothing, and has no header.
// Usage: arena MOD. `-DNEXT` makes its next build, in which `World::tick` has moved.
#include <cstdio>
#include <typeinfo>

#ifdef _WIN32
extern "C" __declspec(dllimport) void* __stdcall LoadLibraryA(const char*);
extern "C" __declspec(dllimport) void* __stdcall GetProcAddress(void*, const char*);
static void* find_entry(const char* path) { return GetProcAddress(LoadLibraryA(path), "mod_main"); }
#else
#include <dlfcn.h>
static void* find_entry(const char* path) { return dlsym(dlopen(path, RTLD_NOW), "mod_main"); }
#endif

// Keeps a function whole, as it would be if another file called it.
#define OUT_OF_LINE __attribute__((noinline, used))
#define STAT(n) virtual int stat##n() { return n * (hidden[n % 7] ? 2 : 1); }

namespace arena {

class Actor {
public:
    virtual void rest() { printf("%s rests\n", name()); }
    virtual const char* name() { return "actor"; }
    STAT(2) STAT(3) STAT(4) STAT(5) STAT(6) STAT(7) STAT(8) STAT(9) STAT(10) STAT(11) STAT(12) STAT(13)
    virtual int hit(int damage) { return health -= damage; }
    STAT(15) STAT(16) STAT(17) STAT(18) STAT(19) STAT(20) STAT(21) STAT(22) STAT(23) STAT(24)
    virtual ~Actor() {}

    void* hidden[7] = {};
    int health = 0;
};

class Saveable {
public:
    virtual int version() { return revision; }
    virtual int save() = 0;
    virtual ~Saveable() {}

    int revision = 3;
};

class Foe : public Actor, public Saveable {
public:
    OUT_OF_LINE explicit Foe(int points) { health = points, loot[0] = new int(points); }
    const char* name() override { return "foe"; }
    int hit(int damage) override { return Actor::hit(damage + rage); }
    int save() override { return health; }
    virtual void enrage() { rage += 1; }
    ~Foe() override {
        printf("foe drops %d gold\n", *loot[0]);
        delete loot[0];
    }

    int rage = 0;
    int* loot[4] = {};
};

struct Event {
    virtual void fire() { printf("event %d fires\n", id); }
    int id;
};

class Listener {
public:
    virtual void opened() { puts("nobody hears the gate open"); }
    virtual void closed() { puts("nobody hears the gate close"); }
    virtual ~Listener() {}
};

class World {
public:
    virtual void spawn(Actor* actor) { actors[count++] = actor; }
    virtual void post(Event* event) {
        if (typeid(*event) == typeid(Event)) event->fire();
    }
    virtual void open_gate(Listener* listener) {
        listener->opened();
        listener->closed();
        delete listener;
    }
    virtual void fight() {
        for (int index = 0; index < count; index++) round(actors[index]);
    }
    virtual void clear() {
        while (count) delete dynamic_cast<Saveable*>(actors[--count]);
    }
#ifdef NEXT
    virtual void rain() { puts("it rains"); }
#endif
    virtual void tick() { printf("tick %d\n", ++ticks); }

    OUT_OF_LINE void announce(const char* text) { printf("[%d] %s\n", ticks, text); }

private:
    OUT_OF_LINE static void round(Actor* actor) {
        auto* saveable = dynamic_cast<Saveable*>(actor);
        auto* foe = dynamic_cast<Foe*>(saveable);
        if (!foe || foe != dynamic_cast<Foe*>(actor)) return void(puts("an impostor"));
        foe->enrage();
        int left = actor->hit(10);
        printf("%s (%s) has %d left, stats %d, saves v%d %d %d\n", actor->name(),
               typeid(*actor) == typeid(Foe) ? "a Foe" : "a kind of Foe", left,
               actor->stat2() + actor->stat24(), saveable->version(), saveable->save(), foe->save());
    }

    Actor* actors[8] = {};
    int count = 0;
    int ticks = 0;
};

}  // namespace arena

int main(int count, char** arguments) {
    using namespace arena;
    void* entry = count == 2 ? find_entry(arguments[1]) : nullptr;
    if (!entry) return puts("usage: arena MOD"), 2;

    static World instance;
    static Event start;
    World* volatile world = &instance;
    Actor* foe = new Foe(100);
    world->announce("welcome");
    world->spawn(foe);
    world->post(&start);
    world->open_gate(new Listener);
    bool is_loaded = reinterpret_cast<bool (*)(World*, Actor*)>(entry)(world, foe);
    world->fight();
    world->clear();
    return !is_loaded;
}
