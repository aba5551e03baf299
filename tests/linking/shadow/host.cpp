// Built stripped and optimised. It exports only the functions at the end.
namespace host {

struct Actor { virtual ~Actor() {} virtual int hit(int damage) = 0; int health = 50; };
struct Saved { virtual int save() { return 1; } };
struct Foe : Actor, Saved {
    int hit(int damage) override { return health + damage; }
    int save() override { return health; }
    virtual int undeclared() { return 9; }
};

// A `Cave` has a construction table with the RTTI of `Room`.
struct Room : virtual Saved { Room(); virtual void enter() {} int doors = 1; };
struct Cave : Room { Cave(); long depth = 2; };
[[gnu::noinline]] Room::Room() {}
Cave::Cave() {}

#pragma GCC visibility push(default)
extern "C" {
Actor* host_foe() { return new Foe; }
Room* host_cave() { static Cave cave; return &cave; }
int host_undeclared(Actor* actor) { return static_cast<Foe*>(actor)->undeclared(); }
int host_drive(Actor* actor, int calls) {
    volatile int last = 0;
    for (int call = 0; call < calls; ++call) last = actor->hit(calls);
    return last;
}
}
#pragma GCC visibility pop

}  // namespace host
