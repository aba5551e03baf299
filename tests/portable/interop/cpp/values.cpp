// Passes and returns objects, for values/objects.rs and values/unwinding.rs.
#include "values.h"

#ifdef _MSC_VER
#define SYMBOL(name) __asm__(SYMBOL_PREFIX #name)
#ifdef _M_IX86
#define SYMBOL_PREFIX "_"
#else
#define SYMBOL_PREFIX ""
#endif
#else
#define SYMBOL(name) __asm__(#name)
#endif

namespace values {

static Token token(intptr_t id) { return Token{reinterpret_cast<void*>(id)}; }
static intptr_t id_of(const Token& token) { return reinterpret_cast<intptr_t>(token.p); }

Token::~Token() { note("~Token", id_of(*this)); }

Anchor::Anchor(int id) : me(this), id(id) {
    if (id < 0) throw Error{id};
}

Anchor::~Anchor() { note(me == this ? "~Anchor" : "moved Anchor", id); }

struct Desk {
    Desk();
    virtual ~Desk();
    virtual Token take();
    virtual void give(Token token);
    virtual Anchor join(Anchor left, int between, Anchor right);
};

Desk::Desk() {}
Desk::~Desk() {}
Token Desk::take() { return token(6); }
void Desk::give(Token token) { note("C++ got", id_of(token)); }

Anchor Desk::join(Anchor left, int between, Anchor right) {
    if (between < 0) throw Error{between};
    return Anchor(left.id * 100 + between * 10 + right.id);
}

struct Clerk {
    Clerk(Anchor badge, Token key);
    Anchor stamp(Token key) const SYMBOL(values_stamp);
    static Anchor issue(Anchor old) SYMBOL(values_issue);
    static Clerk hire(int number) SYMBOL(values_hire);
    ~Clerk();
    int number;
};

Clerk::Clerk(Anchor badge, Token key) : number(badge.id * 10 + int(id_of(key))) {}
Clerk::~Clerk() { note("~Clerk", number); }
Anchor Clerk::stamp(Token key) const { return Anchor(number * 10 + int(id_of(key))); }
Anchor Clerk::issue(Anchor old) { return Anchor(old.id + 1); }
Clerk Clerk::hire(int number) { return Clerk(Anchor(number), token(0)); }

extern "C" {

void values_take(Desk& desk) { note("took", id_of(desk.take())); }
void values_give(Desk& desk) { desk.give(token(7)); note("gave"); }

void values_join(Desk& desk, int between) {
    try {
        Anchor joined = desk.join(Anchor(1), between, Anchor(3));
        note("joined", joined.id);
    } catch (const Error& error) {
        note("caught", error.code);
    }
}

void values_catch(void (*function)()) {
    try {
        function();
    } catch (const Error& error) {
        note("caught", error.code);
    }
}

}

}  // namespace values
