// Declares Rust's exported classes by hand, and constructs and derives from them.
#include <cstdint>
#include <new>
#include <typeinfo>

#include "journal.h"

struct ExportedSize {
    float width, height;
};

namespace exported {
enum class Corner : uint8_t { Sharp, Round };
struct Wide {
    int64_t cells[5];
};
class Square;

class Shape {
public:
    explicit Shape(uint32_t id);
    virtual ~Shape();
    virtual double area() const = 0;
    virtual uint32_t sides() const;
    virtual ExportedSize bounds(Corner corner);
    virtual int mark(char letter, long count);
    virtual int mark(const char* text);

private:
    virtual void describe();

public:
    virtual Corner corner(const Square* other) const;
    bool operator==(const Shape& other) const;
    static Wide spread(int64_t first, int64_t (*next)(int64_t));
    static int32_t twice(int32_t value);
    const uint32_t id;
};

struct Named {
    Named();
    virtual ~Named();
    virtual const char* name() const;
    virtual Wide code(int16_t step);
};

class Square : public Shape, public Named {
public:
    Square();
    Square(uint32_t id, double side);
    ~Square() override;
    double area() const override;
    const char* name() const override;
    Wide code(int16_t step) override;
    void grow(const Shape& by, uint16_t& calls);

private:
    double side;
};

class alignas(64) Aligned {
public:
    Aligned();
    virtual ~Aligned();
    const uint8_t number;
};

// Has no table, and is not the size of its data.
class Counter {
public:
    explicit Counter(int32_t start);
    ~Counter();
    int32_t next();

private:
    int32_t value;
    uint8_t step;
};

template <class, int>
class Box;
template <>
class Box<Corner, 3> {
public:
    Box();
    virtual ~Box();
    virtual int32_t capacity(const Box* other);
};

namespace {
struct Other {
    virtual ~Other() = default;
    int padding[3] = {};
};

// Its Rust base does not come first, and its field lies in that base's tail padding on Itanium.
struct Circle : Other, Shape {
    uint32_t extra = 100;
    Circle() : Shape(7) { note("Circle()"); }
    ~Circle() override { note("~Circle"); }
    double area() const override { return 3; }
    uint32_t sides() const override { return Shape::sides() + extra; }
};

struct Tile : Square {
    Tile() : Square(8, 2) {}
    ~Tile() override { note("~Tile"); }
    double area() const override { return Square::area() + 0.5; }
};

struct Twins : Circle, Tile {};

struct Tagged : Counter {
    char tag = 'x';
    Tagged() : Counter(4) {}
};

struct BigBox : Box<Corner, 3> {};

// Keeps the compiler from knowing the dynamic class.
template <class T>
T* opaque(T* volatile pointer) {
    return pointer;
}
}  // namespace

extern "C" {
Shape* export_new_circle() { return new Circle; }
Named* export_new_tile() { return new Tile; }
Named* export_new_twins() { return new Twins; }
Square* export_new_square() { return new Square(1, 3); }
// clang gives `::delete` the size of the static type, so that has to be the class.
void export_delete(Named* named, bool globally) {
    globally ? ::delete static_cast<Square*>(named) : delete named;
}

void export_call_everything() {
    Tile tile;
    Shape* shape = opaque<Shape>(&tile);
    Named* named = opaque<Named>(&tile);
    note("area", static_cast<ptrdiff_t>(shape->area() * 10));
    note("sides", shape->sides());
    note("bounds", static_cast<ptrdiff_t>(shape->bounds(Corner::Round).height));
    note("mark", shape->mark('a', 2));
    note("mark", shape->mark("four"));
    note("corner", shape->corner(&tile) == Corner::Round && shape->corner(nullptr) == Corner::Sharp);
    note(named->name());
    note(tile.Named::name());
    note("code", static_cast<ptrdiff_t>(named->code(-3).cells[4]));
    note("code", static_cast<ptrdiff_t>(tile.Square::code(5).cells[4]));
    uint16_t calls = 1;
    tile.grow(*shape, calls);
    note("grown", static_cast<ptrdiff_t>(tile.Square::area()) + calls);
    note("equal", *shape == tile);
    Wide wide = Shape::spread(1, [](int64_t last) { return last * 3; });
    note("static", static_cast<ptrdiff_t>(wide.cells[4]) + Shape::twice(50));
    note("casts", dynamic_cast<Square*>(named) == &tile && dynamic_cast<Shape*>(named) == shape);
}

void export_use_values() {
    Square square;
    Named* named = opaque<Named>(&square);
    note("typeid", typeid(*named) == typeid(Square));
    Tagged tagged;
    note("next", tagged.next());
    note("next", tagged.next());
    note("tag", tagged.tag == 'x');
    BigBox box;
    note("capacity", opaque(&box)->capacity(&box));
}

void export_use_arrays() {
    delete[] opaque(new Named[2]);
    Aligned* aligned = opaque(new Aligned[2]);
    note("misalignment", reinterpret_cast<uintptr_t>(aligned) % 64);
    delete[] aligned;
    delete opaque(new Aligned);
}

#ifdef _MSC_VER
// What cl.exe makes of `delete[]`: one call of the destructor slot, with flags 3.
void export_delete_arrays_as_cl_does() {
    using Slot = void*(__thiscall*)(void*, unsigned);
    void* arrays[] = {static_cast<Named*>(new Square[2]), new Aligned[2]};
    for (void* first : arrays) (**static_cast<Slot**>(first))(first, 3);
}
#endif
}
}  // namespace exported
