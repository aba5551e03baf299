// Derives from the classes of the generated header. Its argument is a second copy of their library,
// whose classes have the same names and are not the same; or `method` or `constructor`, to panic there.
#include <stdio.h>
#include <string.h>

#include "shapes.h"

extern "C" {
geo::Stack<Point, 3>* shapes_new_stack();
double shapes_side(const geo::text::Named& named);
#ifdef _WIN32
void* __stdcall LoadLibraryA(const char* path);
void* __stdcall GetProcAddress(void* library, const char* name);
static void* find(const char* path, const char* name) { return GetProcAddress(LoadLibraryA(path), name); }
#else
#include <dlfcn.h>
static void* find(const char* path, const char* name) { return dlsym(dlopen(path, RTLD_NOW), name); }
#endif
}

struct Tile : geo::Square {
    Tile() : Square(3) {}
    double area() const override { return Square::area() + 0.5; }
    uint32_t sides() const override { return Square::sides() + 3; }
};

struct Dotted : geo::Outline {
    long long gaps[3] = {};
};

#define CHECK(condition) (condition) || printf("failed: %s\n", #condition)

extern "C" int run(const char* argument) {
    geo::Shape* volatile shape = new Tile;
    geo::text::Named* volatile named = dynamic_cast<geo::text::Named*>(shape);
    try {
        if (!strcmp(argument, "method")) shape->fail();
        if (!strcmp(argument, "constructor")) geo::Square impossible(-1);
    } catch (...) {
        puts("a panic reached C++");
    }

    geo::Bounds bounds{};
    shape->origin.y += 1;
    CHECK(shape->id == 4 && shape->origin.y == 3 && shape->sides() == 4 && *shape);
    CHECK(geo::Shape::description_length(*shape) == strlen("shape of area 9.5"));
    CHECK(shape->scale(1) == 2 && shape->scale(Point{2, 1}, geo::Flags{8}).x == 16);
    CHECK(shape->measure(bounds, nullptr) == geo::Style::Solid);
    static_assert(int(geo::Style::NULL_) == 8);
    CHECK(!strcmp(named->name(), "square"));
    CHECK(geo::Square(*dynamic_cast<geo::Square*>(named)).area() == 9);
    CHECK(shapes_side(*named) == 3);
    CHECK(reinterpret_cast<decltype(&shapes_side)>(find(argument, "shapes_side"))(*named) == 0);
    delete named;

    named = new Dotted;
    CHECK(!strcmp(named->name(), "outline") && &named->same() == named);
    delete named;

    geo::Stack<Point, 3>* stack = shapes_new_stack();
    CHECK(stack->delete_(nullptr, 2) == 7 && stack->y == 5);
    delete stack;
    return puts("done") < 0;
}

int main(int, char** arguments) { return run(arguments[1]); }
