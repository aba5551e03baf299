// Objects for shadows/, most of them of classes that Rust never declares.
#include <cstring>
#include <typeinfo>

#include "journal.h"

namespace shadows {

struct Pose { long long x, y, z; };
struct Id { int value; };

struct Token {
    explicit Token(int number);
    Token(const Token&) = delete;
    ~Token();
    int number;
    const Token* self;
};
Token::Token(int number) : number(number), self(this) {}
Token::~Token() { note(self == this ? "~Token" : "moved Token", number); }

struct Actor {
    virtual ~Actor() { note("~Actor"); }
    virtual int hit(int damage) { return damage; }
    virtual Pose pose(int scale) { return {scale, 2 * scale, 3 * scale}; }
    virtual Id id() { return {7}; }
    virtual Token trade(Token old, double rate) { return Token(int(old.number * rate)); }
    virtual const int& level() { return rank; }
    virtual int release() { delete this; return 0; }
    int rank = 3;
};

struct Saved {
    virtual int save(int file) { return file + version; }
    virtual ~Saved() {}
    int version = 100;
};

#define FOUR(name, n) \
    virtual int name##0() { return n; } virtual int name##1() { return n + 1; } \
    virtual int name##2() { return n + 2; } virtual int name##3() { return n + 3; }
#define SIXTEEN(name, n) FOUR(name##a, n) FOUR(name##b, n + 4) FOUR(name##c, n + 8) FOUR(name##d, n + 12)

struct Foe : Actor, Saved {
    int hit(int damage) override { return damage < 0 ? throw Id{damage} : health -= damage; }
    int save(int file) override { return file + health; }
    int health = 50;
};

// Its tables are longer than those that Rust declares, at both ends.
struct Lore { SIXTEEN(tale, 0) int age = 900; };
struct Boss : Foe, virtual Lore {
    ~Boss() override { note("~Boss"); }
    SIXTEEN(phase, 100) SIXTEEN(taunt, 200)
    int taled3() override { return health + age; }
};

// `Actor` is a virtual base, whose thunks read vcall offsets.
struct Ghost : virtual Lore, virtual Actor {
    Ghost() {}
    int hit(int damage) override { return mist - damage; }
    Id id() override { return {mist}; }
    int mist = 40;
};

// `Port` shares the vptr of a `Pipe`, but in a `Tee` it has gone to `Drain`.
struct Port { virtual int flow() { return 1; } };
struct Drain : virtual Port { int depth = 0; };
struct Pipe : virtual Port { int flow() override { return bore; } int bore = 5; };
struct Tee : Drain, Pipe {};

struct Hidden { virtual void hidden() {} };
template <class T, int N> struct Squad : Foe, private Hidden {};
struct Left : Saved {};
struct Twin : Left, Foe {};

struct Store {
    virtual int read(const char* key) { note("disk"); return int(strlen(key)); }
    virtual bool write(const char*, int) { note("disk"); return true; }
};

extern "C" {
Foe* shadows_foe() { return new Foe; }
Foe* shadows_boss() { return new Boss; }
Foe* shadows_squad() { return new Squad<Foe, 3>; }
Foe* shadows_twin() { return new Twin; }
Actor* shadows_ghost() { return new Ghost; }
Pipe* shadows_tee() { static Tee tee; return &tee; }
Store* shadows_store() { static Store store; return &store; }

int shadows_hit(Actor* actor, int damage) { return actor->hit(damage); }
int shadows_save(Saved* saved) { return saved->save(1); }
int shadows_save_foe(Foe* foe) { return foe->save(1); }
long long shadows_pose(Actor* actor) { Pose pose = actor->pose(1); return pose.x * 10000 + pose.y * 100 + pose.z; }
int shadows_id(Actor* actor) { return actor->id().value; }
int shadows_trade(Actor* actor) { return actor->trade(Token(10), 1.5).number; }
int shadows_level(Actor* actor) { return actor->level(); }
int shadows_release(Actor* actor) { return actor->release(); }
int shadows_flow(Port* port) { return port->flow(); }
int shadows_flow_pipe(Pipe* pipe) { return pipe->flow(); }
int shadows_try_hit(Actor* actor, int damage) {
    try { return actor->hit(damage); } catch (const Id& error) { return error.value; }
}
void shadows_delete(Actor* actor) { delete actor; }
void shadows_delete_saved(Saved* saved) { delete saved; }
void shadows_destroy(Actor* actor) { void* memory = dynamic_cast<void*>(actor); actor->~Actor(); operator delete(memory); }

bool shadows_is_boss(Actor* actor, Saved* saved) {
    Boss* boss = dynamic_cast<Boss*>(actor);
    return boss && boss == dynamic_cast<Boss*>(saved) && typeid(*actor) == typeid(Boss)
        && typeid(*saved) == typeid(Boss) && dynamic_cast<void*>(saved) == boss;
}
int shadows_last_taunt(Foe* foe) { return static_cast<Boss*>(foe)->tauntd3(); }
Lore* shadows_lore(Foe* foe) { return static_cast<Boss*>(foe); }
int shadows_last_tale(Lore* lore) { return lore->taled3(); }
void* shadows_as_ghost(Actor* actor) { return dynamic_cast<Ghost*>(actor); }
int shadows_bump(Store* store, const char* key) {
    int next = store->read(key) + 1;
    return store->write(key, next) ? next : -1;
}
}

}  // namespace shadows
