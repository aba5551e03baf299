// The twin of examples/point.rs.

#include <new>

#include "twin.h"

namespace twin::point {

struct Point {
    explicit Point(float x) : x_(x) { ++count_; }
    virtual ~Point() {
        --count_;
        if (x_ != 0) twin::print("Point::~Point, x = %.1f\n", x());
    }
    virtual void print() {
        if (!probed("Point::print", this)) twin::print("Point::print, x = %.1f\n", x());
    }
    float x() const { return x_; }
    static int count() { return count_; }

    static void* operator new(std::size_t size) { return ::operator new(size); }
    static void operator delete(void* memory) {
        ++frees;
        ::operator delete(memory);
    }

    float x_;
    static inline int count_, frees;
};

enum class Effect { none, destroys, deletes };

// What a destructor slot does to a spare point, which is at 0 and so dies silently.
template <class... Flags>
Effect effect_of(int index, Flags... flags) {
    int count = Point::count(), frees = Point::frees;
    void* spare = new Point(0);
    auto slot = reinterpret_cast<void(THISCALL*)(void*, Flags...)>(address(vptr(spare)[index]));
    slot(spare, flags...);
    if (Point::count() != count) return Effect::none;
    if (Point::frees != frees) return Effect::deletes;
    Point::operator delete(spare);
    return Effect::destroys;
}

const char* destructor_kind(int index) {
#ifdef _MSC_VER
    bool obeys = effect_of(index, 0u) == Effect::destroys && effect_of(index, 1u) == Effect::deletes;
    return obeys ? "scalar deleting" : "unknown";
#else
    Effect effect = effect_of(index);
    return effect == Effect::destroys ? "complete" : effect == Effect::deletes ? "deleting" : "unknown";
#endif
}

void dump(Point& point) {
    print("Point at %#llx\n", address(&point));
    dump_header(&point, typeid(Point), &point, "Point");
    for (int index = 0; index < slot_count<Point>(); ++index) {
        if (index == index_of(&Point::print)) {
            dump_slot(&point, index);
        } else {
            print("    [%d] %#llx Point::~Point (%s)\n", index, address(vptr(&point)[index]),
                  destructor_kind(index));
        }
    }
}

extern "C" void point_twin() {
    Point* points[] = {new Point(1.5f), new Point(2.5f)};

    print("The object has no room for the count, x() or count():\n");
    layout("Point", *points[0], {{points[0], "vptr"}, {&points[0]->x_, "x: f32"}});
    print("The count is at %#llx, and is %d.\n\n", address(&Point::count_), Point::count());

    print("All points share one table:\n");
    for (Point* point : points) dump(*point);
    for (Point* point : points) point->print();

    print("\nDropping an Owned calls the deleting destructor:\n");
    for (Point* point : points) {
        delete point;
        print("The count is %d.\n", Point::count());
    }
}

}  // namespace twin::point
