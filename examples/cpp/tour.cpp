// The C++ host of examples/tour.rs. It is ordinary C++, and knows nothing of Rust.

#include "console.h"

namespace tour {

class Shape {
public:
    virtual ~Shape() = default;
    virtual double area() const = 0;
};

class Named {
public:
    virtual const char* name() const = 0;
};

class Circle : public Shape, public Named {
public:
    explicit Circle(double radius) : radius(radius) {}
    ~Circle() override;
    double area() const override;
    const char* name() const override;

    double radius;
};

Circle::~Circle() { console::print("C++:  ~Circle()\n"); }
double Circle::area() const { return 3.141592653589793 * radius * radius; }
const char* Circle::name() const { return "circle"; }

extern "C" Shape* tour_new_circle(double radius) { return new Circle(radius); }

extern "C" void tour_use_and_delete(Shape* shape) {
    console::print("C++:  shape->area() is %.2f\n", shape->area());
    if (Named* named = dynamic_cast<Named*>(shape)) {
        console::print("C++:  dynamic_cast<Named*> finds \"%s\"\n", named->name());
    }
    if (dynamic_cast<Circle*>(shape) == nullptr) {
        console::print("C++:  dynamic_cast<Circle*> finds nothing\n");
    }
    console::print("C++:  delete shape\n");
    delete shape;
}

}  // namespace tour
