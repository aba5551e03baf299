// Classes of which ../partial declares only a few members.
#include "journal.h"
#include <cstring>
#include <new>
#include <typeinfo>

#define TEN(X, p) X(p, 0) X(p, 1) X(p, 2) X(p, 3) X(p, 4) X(p, 5) X(p, 6) X(p, 7) X(p, 8) X(p, 9)
#define DECLARE(p, n) virtual int p##n() { return *#p * 10 + n + hidden[n]; }
#define ADD(p, n) + actor->p##n()

namespace partial {

struct Actor {
    Actor();
    virtual int first() { return 1; }
    virtual ~Actor();
    TEN(DECLARE, a)
    virtual int hit(int damage) { return health -= damage; }
    TEN(DECLARE, b)
    virtual int last() { return hit(1); }
    char hidden[0x30];
    int health = 100;
    char more[3] = {};
};
Actor::Actor() { memset(hidden, 1, sizeof hidden); }
Actor::~Actor() { note("~Actor"); }

struct Pet : Actor {
    char mood = 7;
};

struct Saveable {
    virtual int version() { return 3; }
    virtual int save() { return flags; }
    virtual ~Saveable();
    int flags = 5;
};
Saveable::~Saveable() { note("~Saveable"); }

struct Foe : Actor, Saveable {
    Foe();
    ~Foe() override;
    int hit(int damage) override { return Actor::hit(damage * *armour); }
    int save() override { return flags + rage; }
    virtual int taunt() { return rage; }
    virtual int flee() { return -taunt(); }
    int* armour = new int(2);
    int rage = 30;
};
Foe::Foe() = default;
Foe::~Foe() {
    delete armour;
    note("~Foe");
}

extern "C" Actor* partial_new_foe() { return new Foe; }
extern "C" Actor* partial_new_pet() { return new Pet; }
extern "C" void partial_delete_saveable(Saveable* object) { delete object; }
extern "C" int partial_fillers(Actor* actor) { return actor->first() TEN(ADD, a) TEN(ADD, b); }
extern "C" int partial_last(Actor* actor) { return actor->last(); }
extern "C" int partial_flee(Actor* actor) { return dynamic_cast<Foe&>(*actor).flee(); }
extern "C" int partial_save_as_foe(Foe* foe) { return foe->save(); }
extern "C" int partial_save(Actor* actor) {
    auto* saveable = dynamic_cast<Saveable*>(actor);
    return saveable->version() * 1000 + saveable->save();
}
extern "C" Foe* partial_as_foe(Saveable* object) { return dynamic_cast<Foe*>(object); }
extern "C" Pet* partial_as_pet(Actor* actor) { return dynamic_cast<Pet*>(actor); }

struct Event {
    virtual int fire() { return id * 2; }
    int id;
};
extern "C" int partial_fire(Event* event) { return typeid(*event) == typeid(Event) ? event->fire() : -1; }

struct Message {
    virtual int length() { return text ? -1 : code; }
    const char* text;
    int code;
};

// Two builds of one class.
template <int> struct Clock;
template <> struct Clock<5> {
    virtual ~Clock() { note("~Clock"); }
    virtual int run() { return tick() + after(); }
    virtual int tick() { return ticks += 5; }
    virtual int after() { return 500; }
    int ticks = 0;
};
template <> struct Clock<6> {
    virtual ~Clock() { note("~Clock"); }
    virtual int run() { return added() + tick() + after(); }
    virtual int added() { return 1000; }
    virtual int tick() { return ticks += 6; }
    virtual int after() { return 600; }
    int ticks = 0;
};

// A method, so that it has a constructor's convention.
template <class T> struct Maker {
    void construct() { new (this) T; }
};
template <class Member> const void* address_of(Member member) {
    const void* address;
    memcpy(&address, &member, sizeof address);
    return address;
}
template <class T> const void* table_of() {
    static T* object = new T;
    return *reinterpret_cast<const void**>(object);
}

struct Shape {
    virtual ~Shape();
    virtual int sides() = 0;
    virtual int corners() { return sides(); }
};
Shape::~Shape() { note("~Shape"); }
extern "C" int partial_corners(Shape* shape) { return shape->corners(); }

struct Shared : virtual Event {
    virtual int share() { return 0; }
};

static int level = 9;
struct Counter {
    int twice(int extra) { return 2 * count + extra; }
    int count;
};

extern "C" const void* partial_find(const char* name) {
    const struct { const char* name; const void* address; } known[] = {
        {"Event", table_of<Event>()},
        {"Pet", table_of<Pet>()},
        {"Shared", table_of<Shared>()},
        {"Message", table_of<Message>()},
        {"Clock5", table_of<Clock<5>>()},
        {"Clock6", table_of<Clock<6>>()},
        {"Clock5::Clock5", address_of(&Maker<Clock<5>>::construct)},
        {"Clock6::Clock6", address_of(&Maker<Clock<6>>::construct)},
        {"Counter::twice", address_of(&Counter::twice)},
        {"level", &level},
    };
    for (const auto& entry : known)
        if (!strcmp(entry.name, name)) return entry.address;
    return nullptr;
}

}  // namespace partial
