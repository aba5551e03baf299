// The standard library's own types, for values/standard.rs.
#ifndef _MSC_VER
#include "journal.h"
#include <memory>
#include <string>
#include <string_view>

namespace values {

struct Part { explicit Part(int id); virtual ~Part(); int id; };
Part::Part(int id) : id(id) {}
Part::~Part() { note("~Part", id); }

struct Shop {
    Shop();
    virtual ~Shop();
    virtual std::string echo(std::string text, std::string_view suffix);
    virtual std::string_view tail(const std::string& text);
    virtual void extend(std::string& text);
    virtual std::unique_ptr<Part> trade(std::unique_ptr<Part> old);
    virtual std::shared_ptr<Part> keep(std::shared_ptr<Part> part);
    char flag = 'f';
    std::string sign = "a sign that is too long to be a short string";
    std::unique_ptr<Part> spare = std::make_unique<Part>(1);
    std::shared_ptr<Part> display = std::make_shared<Part>(2);
    std::string_view motto = "motto";
    int last = 77;
};

Shop::Shop() {}
Shop::~Shop() {}
std::string Shop::echo(std::string text, std::string_view suffix) { return text.append(suffix); }
void Shop::extend(std::string& text) { text += text; }

std::string_view Shop::tail(const std::string& text) {
    return text.empty() ? std::string_view() : std::string_view(text).substr(1);
}

std::unique_ptr<Part> Shop::trade(std::unique_ptr<Part> old) {
    return old ? std::make_unique<Part>(old->id + 1) : nullptr;
}

std::shared_ptr<Part> Shop::keep(std::shared_ptr<Part> part) { return part ? part : display; }

extern "C" {

size_t values_shop_size() { return sizeof(Shop); }
bool values_sign_is(Shop& shop, const char* text) { return shop.sign == text; }

void values_visit(Shop& shop, size_t length) {
    std::string text(length, 'x');
    note(shop.echo(text, "!").c_str());
    note(std::string(shop.tail(text)).c_str());
    shop.extend(text);
    note(text.c_str());
    note("traded", shop.trade(std::make_unique<Part>(10))->id);
    auto kept = shop.keep(std::make_shared<Part>(20));
    note("owners", kept.use_count());
}

// Outlives the last owner with a weak pointer.
void values_watch(Shop& shop) {
    std::weak_ptr<Part> watcher;
    {
        auto part = shop.keep(nullptr);
        watcher = part;
        note("locked", watcher.lock()->id);
        note("deleter", std::get_deleter<std::default_delete<Part>>(part) != nullptr);
    }
    note("expired", watcher.expired());
}

}

}  // namespace values
#endif
