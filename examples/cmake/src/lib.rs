//! A class for the C++ program in `main.cpp`. `CMakeLists.txt` builds both.

use std::cell::RefCell;
use vtable_rt::prelude::*;

/// What became of a payment.
#[derive(CppType, Clone, Copy)]
#[cpp(name = "bank::Outcome")]
#[repr(u8)]
pub enum Outcome {
    /// It is in the account.
    Booked,
    /// The account is unchanged.
    Refused,
}

/// A list of payments, in cents.
#[class(export, name = "bank::Account")]
pub struct Account {
    payments: RefCell<Vec<i64>>,
}

#[methods]
impl Account {
    /// Opens the account with a first payment.
    pub fn new(deposit: i64) -> impl Ctor<Self> {
        ctor!(Self { payments: RefCell::new(vec![deposit]) })
    }
    #[virt]
    fn drop(&self) {
        println!("closed after {} payments", self.payments.borrow().len());
    }
    /// Whether the balance may become this.
    #[virt(const)]
    pub fn allows(&self, balance: i64) -> bool {
        balance >= 0
    }
    /// The sum of the payments.
    #[method(const)]
    pub fn balance(&self) -> i64 {
        self.payments.borrow().iter().sum()
    }
    /// Adds a payment, if `allows` agrees.
    pub fn book(&self, amount: i64) -> Outcome {
        if !self.allows(self.balance() + amount) {
            return Outcome::Refused;
        }
        self.payments.borrow_mut().push(amount);
        Outcome::Booked
    }
}
