// The twins of the classes in layout.rs.
#include "journal.h"

// Notes the size and alignment, and the offset of each listed part.
#define TWIN(name, Class, parts)           \
    extern "C" void layout_##name() {      \
        Class object;                      \
        note("size", sizeof(Class));       \
        note("align", alignof(Class));     \
        parts                              \
    }
#define BASE(Base) note("base", distance(&object, static_cast<Base*>(&object)));
#define FIELD(field) note(#field, distance(&object, &object.field));

namespace layout {

// These are PODs. The other classes have a constructor, a base or a vptr, and so are not.
struct Plain { int a; char b; };
struct Nothing {};
struct alignas(16) Aligned { int value; };

struct Number { Number() {} int n; };
TWIN(Number, Number, FIELD(n))

struct Empty { Empty() {} };
TWIN(Empty, Empty, )

struct Blank { Blank() {} };
TWIN(Blank, Blank, )

struct OverEmpty : Empty {};
TWIN(OverEmpty, OverEmpty, BASE(Empty))

struct Face { virtual void face() {} };
TWIN(Face, Face, )

struct Mask { virtual void mask() {} };
TWIN(Mask, Mask, )

struct Padded { virtual void padded() {} int v; };
TWIN(Padded, Padded, FIELD(v))

struct Ragged { Ragged() {} int a; char b; };
TWIN(Ragged, Ragged, FIELD(a) FIELD(b))

struct FaceOverEmpty : Empty { virtual void first() {} };
TWIN(FaceOverEmpty, FaceOverEmpty, BASE(Empty))

struct FaceOverBlank : Blank { virtual void second() {} };
TWIN(FaceOverBlank, FaceOverBlank, BASE(Blank))

struct alignas(32) Wide { virtual void wide() {} char c; };
TWIN(Wide, Wide, FIELD(c))

struct WideField { virtual void wide() {} int a; Aligned b; };
TWIN(WideField, WideField, FIELD(a) FIELD(b))

struct Reordered : Number, Padded { int d; };
TWIN(Reordered, Reordered, BASE(Number) BASE(Padded) FIELD(d))

struct TwoTables : Number, Face, Mask { int d; };
TWIN(TwoTables, TwoTables, BASE(Number) BASE(Face) BASE(Mask) FIELD(d))

struct NewVptr : Number { virtual void own() {} int d; };
TWIN(NewVptr, NewVptr, BASE(Number) FIELD(d))

struct FieldInPadding : Padded { int d; };
TWIN(FieldInPadding, FieldInPadding, BASE(Padded) FIELD(d))

struct BaseInPadding : Padded, Number { char d; };
TWIN(BaseInPadding, BaseInPadding, BASE(Padded) BASE(Number) FIELD(d))

struct AfterRagged : Ragged { char d; };
TWIN(AfterRagged, AfterRagged, BASE(Ragged) FIELD(d))

struct AfterThat : AfterRagged { char e; short f; };
TWIN(AfterThat, AfterThat, BASE(AfterRagged) FIELD(e) FIELD(f))

struct Holder { virtual void own() {} Padded m; int d; };
TWIN(Holder, Holder, FIELD(m) FIELD(d))

struct OneEmpty : Empty { virtual void own() {} int d; };
TWIN(OneEmpty, OneEmpty, BASE(Empty) FIELD(d))

struct TwoEmpty : Empty, Blank { virtual void own() {} int d; };
TWIN(TwoEmpty, TwoEmpty, BASE(Empty) BASE(Blank) FIELD(d))

struct EmptyAfterFace : Face, Empty, Blank { int d; };
TWIN(EmptyAfterFace, EmptyAfterFace, BASE(Face) BASE(Empty) BASE(Blank) FIELD(d))

struct AllEmpty : Empty, Blank {};
TWIN(AllEmpty, AllEmpty, BASE(Empty) BASE(Blank))

struct SameType : Empty { Empty e; int d; };
TWIN(SameType, SameType, BASE(Empty) FIELD(e) FIELD(d))

struct SameIndirect : FaceOverEmpty, OverEmpty { int d; };
TWIN(SameIndirect, SameIndirect, BASE(FaceOverEmpty) BASE(OverEmpty) FIELD(d))

struct Gapped : FaceOverEmpty, FaceOverBlank {};
TWIN(Gapped, Gapped, BASE(FaceOverEmpty) BASE(FaceOverBlank))

struct AfterWide : Wide { char d; };
TWIN(AfterWide, AfterWide, BASE(Wide) FIELD(d))

struct AfterWideField : WideField { char d; };
TWIN(AfterWideField, AfterWideField, BASE(WideField) FIELD(d))

struct WideSecond : Padded, Wide { int d; };
TWIN(WideSecond, WideSecond, BASE(Padded) BASE(Wide) FIELD(d))

struct Double { virtual void own() {} double d; };
TWIN(Double, Double, FIELD(d))

struct Shifted { virtual void own() {} int a; double d; };
TWIN(Shifted, Shifted, FIELD(a) FIELD(d))

struct Unshifted : Face { int a; double d; };
TWIN(Unshifted, Unshifted, BASE(Face) FIELD(a) FIELD(d))

struct AfterPlain : Plain { char d; };
TWIN(AfterPlain, AfterPlain, BASE(Plain) FIELD(d))

struct PlainAndFace : Plain, Face { char d; };
TWIN(PlainAndFace, PlainAndFace, BASE(Plain) BASE(Face) FIELD(d))

struct AfterNothing : Nothing { virtual void own() {} char d; };
TWIN(AfterNothing, AfterNothing, BASE(Nothing) FIELD(d))

struct PlainMember : Padded { char c; Plain p; char d; };
TWIN(PlainMember, PlainMember, BASE(Padded) FIELD(c) FIELD(p) FIELD(d))

template <class T> struct Lone { virtual void own() {} T t; };
template <class T> struct Between { virtual void own() {} int a; T t; char z; };
template <class T> struct Derived : Padded { T t; };
template <class T> struct Tableless { Tableless() {} char a; T t; };

#define INSTANCES(name, T)                                          \
    TWIN(Lone_##name, Lone<T>, FIELD(t))                            \
    TWIN(Between_##name, Between<T>, FIELD(a) FIELD(t) FIELD(z))    \
    TWIN(Derived_##name, Derived<T>, BASE(Padded) FIELD(t))         \
    TWIN(Tableless_##name, Tableless<T>, FIELD(a) FIELD(t))

INSTANCES(u8, char)
INSTANCES(i32, int)
INSTANCES(f64, double)
INSTANCES(Aligned, Aligned)

}  // namespace layout
