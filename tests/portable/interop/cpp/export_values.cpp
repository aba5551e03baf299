// Passes objects by value to the members of an exported class.
#include <cstdint>
#ifndef _MSC_VER
#include <memory>
#include <string>
#include <string_view>
#endif

#include "journal.h"

namespace counter {
struct Ticket {
    explicit Ticket(int32_t number);
    Ticket(const Ticket& other);
    ~Ticket();
    const int32_t number;
};

struct Lamp {
    virtual void light() = 0;
    ~Lamp();
};

struct Queue {
    virtual ~Queue();
    virtual Ticket next(Ticket last) = 0;
};

struct Desk : Lamp, Queue {
    explicit Desk(Ticket first);
    ~Desk() override;
    void light() override;
    Ticket next(Ticket last) override;
    static Ticket spare(int32_t number);
#ifndef _MSC_VER
    std::string greet(std::string_view name, const std::string& end, std::string& log) const;
    static int32_t stamp(std::unique_ptr<Ticket> owned, const std::shared_ptr<Ticket>& shared);
#endif
    const int32_t step;
};

namespace {
struct Express : Desk {
    Express() : Desk(Ticket(10)) {}
};
}  // namespace

extern "C" void counter_pass_tickets() {
    Express express;
    Queue* volatile queue = &express;
    Ticket spare = Desk::spare(1);
    note("next", queue->next(spare).number);
}

#ifndef _MSC_VER
extern "C" void counter_pass_standard_types() {
    std::string log = "greeted ";
    note(Express().greet("Ada", ", and welcome to this desk", log).c_str());
    note(log.c_str());
    note("stamp", Desk::stamp(std::make_unique<Ticket>(3), std::make_shared<Ticket>(4)));
}
#endif
}  // namespace counter
