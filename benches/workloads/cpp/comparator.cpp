// The twin of the comparator in examples/leveldb, and LevelDB's loops over either.
#include <leveldb/comparator.h>
#include <leveldb/db.h>
#include <leveldb/env.h>
#include <leveldb/helpers/memenv.h>

#include <cstdlib>
#include <map>
#include <memory>

using leveldb::Comparator;
using leveldb::Slice;
using MakeComparator = Comparator *(int);

namespace {

struct Descending : Comparator {
    int Compare(const Slice &a, const Slice &b) const override { return b.compare(a); }
    const char *Name() const override { return "example.Descending"; }
    // Only tables need these, and the loops stay in memory.
    void FindShortestSeparator(std::string *, const Slice &) const override {}
    void FindShortSuccessor(std::string *) const override {}
};

constexpr int KEYS = 1000;

// A database in memory. The first, uncounted run of a loop fills it.
struct Store {
    explicit Store(MakeComparator *make) : order(make(0)) {
        leveldb::Options options;
        options.comparator = order.get();
        options.env = env.get();
        options.create_if_missing = true;
        leveldb::DB *opened;
        if (!leveldb::DB::Open(options, "/bench", &opened).ok()) std::abort();
        db.reset(opened);
        for (int index = 0; index < KEYS; ++index) {
            keys[index] = "key" + std::to_string(index * 7919 % KEYS);
            if (!db->Put({}, keys[index], keys[index]).ok()) std::abort();
        }
    }
    std::unique_ptr<Comparator> order;
    std::unique_ptr<leveldb::Env> env{leveldb::NewMemEnv(leveldb::Env::Default())};
    std::unique_ptr<leveldb::DB> db;
    std::string keys[KEYS];
};

long compare(MakeComparator *make, std::size_t count, Slice a, Slice b) {
    const std::unique_ptr<Comparator> order(make(0));
    volatile int result;
    do {
        result = order->Compare(a, b);
    } while (--count);
    return (result > 0) - (result < 0);
}

} // namespace

extern "C" {

Comparator *cpp_descending(int) { return new Descending; }

long cpp_compare_different(MakeComparator *make, std::size_t count) {
    return compare(make, count, "key123", "key456");
}

long cpp_compare_prefix(MakeComparator *make, std::size_t count) {
    return compare(make, count, "key123", "key12");
}

long cpp_get(MakeComparator *make, std::size_t count) {
    static auto &stores = *new std::map<MakeComparator *, Store>;
    Store &store = stores.try_emplace(make, make).first->second;
    std::string value;
    do {
        if (!store.db->Get({}, store.keys[count % KEYS], &value).ok()) std::abort();
    } while (--count);
    return std::atol(value.c_str() + 3);
}
}
