#include "sdk.h"

#include <new>
#include <stdarg.h>

namespace sdk {

float Point::dot(const Point& other) const { return x * other.x + y * other.y; }
Point Point::operator-(Point other) const { return {x - other.x, y - other.y}; }

Frame::Frame() : kind(1), length(0x01020304) {}
int Frame::sum() const { return kind + length; }

int Token::alive = 0;
Token::Token(int value) : value_(value) { ++alive; }
Token::Token(const Token& other) : value_(other.value_) { ++alive; }
Token::~Token() { --alive; }
int Token::value() const { return value_; }
Token Token::make(int value) { return Token(value + 1); }

Shape::Shape() : Shape(1) {}
Shape::Shape(Id id) : id(id), origin{1, 2}, visible(1), depth(-3), token_(0) {}
Shape::~Shape() {}
int Shape::put(int value) { return value + 1; }
int Shape::put(float value) { return int(value * 2); }
int Shape::put(const char* text) { return text[0]; }
Point Shape::center(Point from) const { return origin - from; }
long double Shape::precise(long double value) { return value + 1; }
int Shape::member(int Shape::*which) { return this->*which; }
Token Shape::issue(int value) { return Token(value); }
int Shape::redeem(Token token) { return token.value(); }
int Shape::operator()(int value) const { return -value; }
Shape* Shape::self() { return this; }
int Shape::type() { return 77; }
int Shape::side() { return 1; }
int Shape::side() const { return 2; }
int Shape::style(const Style& style, Level level) const {
    return style.color * 100 + int(style.kind) * 10 + int(level) + depth;
}
int Shape::apply(Callback callback, int& total) const { return total += callback(int(id)); }
int Shape::tell(Listener& listener, int code) const {
    return listener.accepts(green) ? listener.notify(code) : -1;
}
int Shape::sum(int count, ...) {
    va_list list;
    va_start(list, count);
    int total = 0;
    while (count--) total += va_arg(list, int);
    va_end(list);
    return total;
}

int Named::length() const { return initial; }

Square::Square(double side) : Shape(9), side_length(side) {}
double Square::area() const { return side_length * side_length; }
int Square::put(int value) { return value + 1000; }
long double Square::precise(long double value) { return value + 2; }
Square* Square::self() { return this; }

int Order::first() { return 1; }
int Order::second() { return 2; }

int Meter::read() const { return get() + 1; }

Core::Core() : core(10) {}
Core::~Core() {}
int Core::rank() const { return 1; }
Left::Left() : left(20) {}
int Left::rank() const { return core + left; }
Both::Both() : both(40) {}

int OnPod::total() const { return a + b + c; }
int OnNotPod::total() const { return a + b + c; }

int Pooled::blocks = 0;
void* Pooled::operator new(size_t size) { ++blocks; return ::operator new(size); }
void Pooled::operator delete(void* memory) { --blocks; ::operator delete(memory); }
Pooled::Pooled() {}
Pooled::~Pooled() {}
void Pooled::release() { delete this; }

int Probe::flags(Flags flags) {
    return flags.tag + flags.ready * 10 + flags.offset * 100 + flags.color * 1000 + flags.last;
}
Flags Probe::some_flags() { return {'f', 1, -700, green, true}; }
int Probe::wire(Wire wire) { return wire.kind + wire.length; }
float Probe::number(Number number) { return number.real; }
double Probe::tagged(const Tagged& tagged) { return tagged.kind ? tagged.large : tagged.small; }
float Probe::height(Point3 point) { return point.x + point.z; }
int Probe::span(Span span) { return span[span.size() - 1]; }
double Probe::settings(const Settings& it) { return it.retries + int(it.level) + it.timeout; }
int Probe::exercise(Shape& shape) {
    return int(shape.area()) + shape.doubled(10) + shape.put(1.5f) + int(shape.precise(100)) +
           shape.redeem(shape.issue(1000)) + shape.reveal();
}
int Probe::order(Order& order) { return order.first() * 10 + order.second(); }
int Probe::rank(const Core& core) { return core.rank(); }
Shape* Probe::square(double side) { return new Square(side); }
void Probe::dispose(Shape* shape) { delete shape; }
Color Probe::odd_color() { return Color(red | green | 2); }

}
