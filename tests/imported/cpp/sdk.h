// A library with one of everything that the importer has to handle. It needs no standard library.
#pragma once

#include <cstddef>
#include <cstdint>

namespace sdk {

enum Color { red, green = 5 };
enum class Level : int8_t { low = -1, high = 1 };
typedef uint32_t Id;
using Callback = int (*)(int);

/// A point.
///
///     Point p = {1, 2}; // would not compile as a doctest
///
/// ```
/// nor would this
/// ```
struct Point {
    float x, y;
    float dot(const Point& other) const;
    void scale(float by) { x *= by; y *= by; }
    Point operator-() const { return {-x, -y}; }
    Point operator-(Point other) const;
};

struct Point3 : Point {
    float z;
};

class Span {
public:
    Span(const char* text, size_t size) : text_(text), size_(size) {}
    size_t size() const { return size_; }
    char operator[](size_t index) const { return text_[index]; }

private:
    const char* text_;
    size_t size_;
};

struct Settings {
    int retries = 3;
    Level level = Level::low;
    double timeout = 0.5;
};

struct Flags {
    char tag;
    unsigned ready : 1;
    int offset : 11;
    Color color : 4;
    unsigned : 0;
    bool last : 1;
};

#pragma pack(push, 1)
struct Wire {
    uint8_t kind;
    uint32_t length;
};

class Frame {
public:
    Frame();
    virtual int sum() const;
    uint8_t kind;
    uint32_t length;
};
#pragma pack(pop)

union Number {
    int32_t whole;
    float real;
};

struct Tagged {
    int kind;
    union {
        int16_t small;
        double large;
    };
};

/// Counts the objects that are alive.
class Token {
public:
    explicit Token(int value);
    Token(const Token& other);
    ~Token();
    int value() const;
    static Token make(int value);
    static int alive;
    static const int limit = 9;

private:
    int value_;
};

/// Needs neither the library nor a shim.
class Listener {
public:
    virtual ~Listener() = default;
    virtual bool accepts(Color) const { return true; }
    virtual int notify(int code) = 0;
};

class Shape {
public:
    enum class Kind { open, closed };
    enum { corners = 4 };
    struct Style {
        Color color;
        Kind kind;
    };

    Shape();
    explicit Shape(Id id);
    virtual ~Shape();

    virtual int put(int value);
    virtual double area() const = 0;
    virtual int put(float value);
    virtual int put(const char* text);
    virtual Point center(Point origin) const;
    virtual long double precise(long double value);
    virtual int member(int Shape::*which);
    virtual int doubled(int value) { return put(value) * 2; }
    virtual Token issue(int value);
    virtual int redeem(Token token);
    virtual int operator()(int value) const;
    virtual Shape* self();
    virtual int type();

    int side();
    int side() const;
    int style(const Style& style, Level level) const;
    int apply(Callback callback, int& total) const;
    int tell(Listener& listener, int code) const;
    int reveal() const { return secret() + hidden_; }
    int later() const;
    explicit operator bool() const { return id != 0; }
    static int sum(int count, ...);

    Id id;
    Point origin;
    unsigned visible : 1;
    int depth : 5;

protected:
    int twice_id() const { return id * 2; }
    int shared = 11;

private:
    virtual int secret() const { return hidden_ * 10; }
    int hidden_ = 4;
    Token token_;
};

inline int Shape::later() const { return id + 100; }

struct Named {
    virtual ~Named() {}
    virtual int put(char letter) { return letter + 1; }
    virtual int length() const;
    char initial = 'n';
};

class Square final : public Named, public Shape {
public:
    explicit Square(double side);
    double area() const override;
    int put(int value) override;
    long double precise(long double value) override;
    Square* self() override;

    double side_length;
};

class Wide {
public:
    virtual ~Wide() {}
    char first;
    alignas(16) char second;
    long double third;
};

/// Microsoft's table has `second` before `first`.
class Order {
    void second(int, int);

public:
    virtual int first();
    virtual int second();
};

template <class T> class Store {
public:
    virtual ~Store() {}
    virtual T get() const { return value; }
    virtual void set(T next) { value = next; }
    virtual void set(T left, T right) { value = left + right; }
    T twice() const { return get() + get(); }

protected:
    T value = T();
};

template <class T, int N> class Scaled : public Store<T> {
public:
    T get() const override { return this->value * N; }
};

class Meter : public Scaled<int, 3> {
public:
    virtual int read() const;
};

struct Core {
    Core();
    virtual ~Core();
    virtual int rank() const;
    int core;
};

struct Left : virtual Core {
    Left();
    int rank() const override;
    int left;
};

struct Right : virtual Core {
    virtual int weight() const { return core + right; }
    int right = 30;
};

struct Both : Left, Right {
    Both();
    int both;
};

/// A POD base keeps its padding, and any other lends it.
struct Pod { int a; char b; };
struct NotPod { NotPod() : a(1), b(2) {} int a; char b; };
struct OnPod : Pod { virtual int total() const; char c = 3; };
struct OnNotPod : private NotPod { virtual int total() const; char c = 3; };

class Pooled {
public:
    static void* operator new(size_t size);
    static void operator delete(void* memory);
    static int blocks;
    Pooled();
    virtual ~Pooled();
    virtual void release();
};

/// Names that Rust uses too.
namespace match {
struct Option { int Some; };
class Cell {
public:
    virtual int drop(Option self, Callback fn) { return fn(self.Some + type); }
    int type = 1;
};
}

class Probe {
public:
    static int flags(Flags flags);
    static Flags some_flags();
    static int wire(Wire wire);
    static float number(Number number);
    static double tagged(const Tagged& tagged);
    static float height(Point3 point);
    static int span(Span span);
    static double settings(const Settings& settings);
    static int exercise(Shape& shape);
    static int order(Order& order);
    static int rank(const Core& core);
    static Shape* square(double side);
    static void dispose(Shape* shape);
    static Color odd_color();
};

}
