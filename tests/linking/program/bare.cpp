// Built with -fno-rtti, so there is no typeinfo for a subclass to refer to.
struct Visitor { Visitor(); virtual ~Visitor(); virtual int item(int); virtual int end(); };
Visitor::Visitor() {}
Visitor::~Visitor() {}
int Visitor::item(int number) { return number; }
int Visitor::end() { return 100; }

extern "C" int walk(Visitor* visitor, int number) {
    try {
        int sum = visitor->item(number) + visitor->end();
        delete visitor;
        return sum;
    } catch (...) {
        return -1;
    }
}
