#include <memory_resource>
#include <numeric>
#include <vector>

// The sum of 1 to count, or -1 if memory runs out.
extern "C" long memory_resource_sum(std::pmr::memory_resource& resource, int count) {
    try {
        std::pmr::vector<long> numbers(&resource);
        for (int number = 1; number <= count; ++number) numbers.push_back(number);
        return std::accumulate(numbers.begin(), numbers.end(), 0L);
    } catch (const std::bad_alloc&) {
        return -1;
    }
}

// Whether a container of one resource can take over the memory of the other's.
extern "C" bool memory_resource_moves(std::pmr::memory_resource& from, std::pmr::memory_resource& to) {
    std::pmr::vector<long> source(3, &from);
    const long* data = source.data();
    return std::pmr::vector<long>(std::move(source), &to).data() == data;
}
