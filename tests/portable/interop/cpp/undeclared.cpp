// Objects for undeclared.rs, of classes that Rust knows nothing of.
namespace undeclared {

struct Known { virtual int known() { return 1; } };
struct Other { virtual int other() { return 2; } };
struct Stranger { virtual void stranger() {} };

namespace inner {
class Mixed : public Stranger, public Other, public Known {};
}
template <class T, int N> struct Boxed : Known {};
struct Shared : virtual Known, virtual Other {};
struct Secretive : Known, private Other {};
namespace {
struct Local : Known {};
}

static inner::Mixed mixed;
static Boxed<inner::Mixed, 3> boxed;
static Shared shared;
static Secretive secretive;
static Local local;

extern "C" Known* undeclared_object(int index) {
    Known* objects[] = {&mixed, &boxed, &shared, &secretive, &local};
    return objects[index];
}
extern "C" Other* undeclared_mixed_as_other() { return &mixed; }
extern "C" Other* undeclared_shared_as_other() { return &shared; }
extern "C" void* undeclared_mixed() { return &mixed; }

}  // namespace undeclared
