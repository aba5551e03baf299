// Every kind of hierarchy. It needs no headers, and is linked but never run.
// NEXT makes the later build that the comparison tests use.

volatile int sink;
void* volatile escaped;

#define METHOD __attribute__((noinline))
#define BODY(n) { sink = n; }

namespace game {
struct Entity {
    METHOD virtual ~Entity() BODY(1)
#ifdef NEXT
    METHOD virtual void spawn() BODY(2)
#endif
    METHOD virtual void tick(float) BODY(3)
    METHOD virtual int health() const { return points * 3; }
#ifdef NEXT
    int armour[4];
#endif
    int points;
};
struct Drawable {
    METHOD virtual void draw(int, const char*) BODY(4)
    METHOD virtual void hide() BODY(5)
    METHOD virtual ~Drawable() BODY(6)
    int layer;
};
class Player : public Entity, public Drawable {
public:
    METHOD void tick(float) override BODY(7)
    METHOD void draw(int, const char*) override BODY(8)
#ifndef NEXT
    METHOD virtual void crouch() { sink = sink / 9; }
#endif
    METHOD virtual void type(bool) BODY(10)
    double score;
};
}

struct Plain { int number; };
struct Abstract {
    METHOD Abstract() { escaped = this; }
    virtual void first() = 0;
    METHOD virtual void second() BODY(11)
    METHOD virtual ~Abstract() BODY(12)
};
struct Concrete : Plain, Abstract {
    METHOD void first() override BODY(13)
    METHOD virtual void third(Plain) BODY(14)
    METHOD virtual bool operator<(long) { return sink > 15; }
};

struct Device {
    METHOD virtual ~Device() BODY(16)
    METHOD virtual void open() BODY(17)
    int handle;
};
struct Reader : virtual Device {
    METHOD Reader() { escaped = this; sink = 18; }
    METHOD virtual void read() BODY(19)
    int position;
};
struct Writer : virtual Device {
    METHOD Writer() { escaped = this; sink = 20; }
    METHOD virtual void write() BODY(21)
    METHOD void open() override BODY(22)
    int pending;
};
struct File : Reader, Writer {
    METHOD void write() override BODY(23)
    METHOD virtual void seek(long) BODY(24)
    int mode;
};

struct Secret : private game::Drawable {
    METHOD virtual void reveal() BODY(25)
};
template <class T, int N> struct Array : game::Entity {
    METHOD virtual void put(T) BODY(26 + N)
    T items[N];
};
namespace {
struct Local : game::Entity {
    METHOD void tick(float) override BODY(40)
};
}

template <class T> void make() { escaped = new T; }

// Frees a member, and must not pass for a deleting destructor.
struct Buffer {
    METHOD virtual void clear() { release(this); }
    METHOD virtual void reset() { release(this); sink = 30; }
    METHOD virtual void shrink() { release(this); }
    METHOD virtual ~Buffer() { release(this); }
    METHOD static void release(Buffer* buffer) { delete buffer->bytes; }
    long long* bytes;
};

// Tables of functions and of pointer types lie near the virtual ones, and are neither.
static void one() BODY(41)
static void two() BODY(42)
extern void (*const callbacks[])() = {one, two, one, two, two};

int main() {
    make<game::Entity>(), make<game::Drawable>(), make<game::Player>(), make<Concrete>();
    make<Device>(), make<Reader>(), make<Writer>(), make<File>();
    make<Secret>(), make<Array<char, 3>>(), make<Local>(), make<Buffer>();
    callbacks[sink]();
#ifdef NEXT
    make<Array<char, 5>>();
#endif
#if defined __cpp_exceptions && !defined _MSC_VER
    try {
        if (sink) throw new Device;
    } catch (Device*) {
    } catch (Plain&) {
    }
#endif
}
