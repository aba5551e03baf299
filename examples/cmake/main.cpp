#include <iostream>
#include <memory>

#include "ledger.h"

// Rust's `book` calls this override, which calls the Rust body that it replaces.
class Overdraft : public bank::Account {
public:
    Overdraft(int64_t deposit, int64_t limit) : Account(deposit), limit(limit) {}
    bool allows(int64_t balance) const override { return Account::allows(balance + limit); }

private:
    int64_t limit;
};

static void withdraw(bank::Account& account, int64_t amount) {
    bool booked = account.book(-amount) == bank::Outcome::Booked;
    std::cout << (booked ? "booked" : "refused") << ", balance " << account.balance() << std::endl;
}

int main() {
    bank::Account plain(100);
    withdraw(plain, 150);

    std::unique_ptr<bank::Account> generous = std::make_unique<Overdraft>(100, 500);
    withdraw(*generous, 150);
}
