#include <chrono>
#include <future>
#include <iostream>
#include <mutex>
#include <thread>

int main() {
    std::mutex guard;
    int total = 0;
    auto add = [&](int amount) {
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
        std::lock_guard<std::mutex> lock(guard);
        total += amount;
    };
    std::thread first(add, 2);
    std::async(std::launch::async, add, 40).get();
    first.join();
    std::cout << total << '\n';
}
