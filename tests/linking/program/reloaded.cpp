// One plug-in in two builds, whose tables lie at one address and give different answers.

struct Base {
    virtual void base() {}
};
struct Side {
    virtual void side() {}
};
struct Else {
    virtual void other() {}
};

struct Whole : Base, SECOND, THIRD {};

static Whole whole;

extern "C" Base *object() { return &whole; }
extern "C" Side *side_of(Base *base) { return dynamic_cast<Side *>(base); }
