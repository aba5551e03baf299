// A library for main.rs to load. Its classes are inline, so each copy has RTTI of its own.
#include <new>

#ifdef _WIN32
#define API __declspec(dllexport)
#else
#define API
#endif
#define EXPORT extern "C" API

struct Top { virtual int top() { return 1; } };
struct Left : Top {};
struct Right : Top {};
struct Side { virtual ~Side() {} virtual int side() { return 2; } };
struct Whole : Left, Right, Side {};
struct Leaf : Whole { int side() override { return 3; } };
struct Unrelated { virtual void unrelated() {} };

EXPORT int call_side(Side& side) { return side.side(); }
EXPORT Side* new_whole() { return new Whole; }

struct Point { int x; };
struct alignas(64) Wide { int x; };
EXPORT void global_delete(Side* side) { ::delete side; }
EXPORT Point* replace_point(Point* point) {
    int x = point->x;
    delete point;
    return new Point{x + 1};
}
EXPORT Wide* replace_wide(Wide* wide) {
    int x = wide->x;
    delete wide;
    return new Wide{x + 1};
}

#if defined(_MSC_VER) ? defined(_CPPRTTI) : defined(__cpp_rtti)
template <class To, class From> static long long offset_after_cast(From* from, Whole* whole) {
    To* to = dynamic_cast<To*>(from);
    return to ? reinterpret_cast<char*>(to) - reinterpret_cast<char*>(whole) : -1;
}

template <class From, class... To> static int compare(From* theirs, Whole* their_whole, From* ours, Whole* our_whole) {
    return ((offset_after_cast<To>(theirs, their_whole) == offset_after_cast<To>(ours, our_whole)) + ...);
}

// How many of 17 casts give on `theirs` what they give on `ours`.
static int agreements(Whole* theirs, Whole* ours) {
    Left *their_left = theirs, *our_left = ours;
    Right *their_right = theirs, *our_right = ours;
    return compare<Top, Left, Right, Side, Whole, Leaf, Unrelated>(their_left, theirs, our_left, ours) +
           compare<Top, Left, Right, Side, Whole, Leaf>(their_right, theirs, our_right, ours) +
           compare<Side, Top, Left, Right, Whole, Leaf, Unrelated>(theirs, theirs, ours, ours);
}

EXPORT int casts_like_leaf(Whole* object) {
    Leaf leaf;
    return agreements(object, &leaf);
}
EXPORT int casts_like_whole(Whole* object) {
    Whole whole;
    return agreements(object, &whole);
}
#endif

// For a program that links to the library.
struct API Exported {
    Exported();
    virtual int first();
    virtual int second();
    static int count;
};
int Exported::count = 40;
Exported::Exported() { ++count; }
int Exported::first() { return 1; }
int Exported::second() { return 2; }
EXPORT int call_exported(Exported& object) { return object.first() * 10 + object.second(); }
