// Flächen: inheritance and exceptions
#include <iostream>
#include <locale>
#include <memory>
#include <stdexcept>
#include <vector>

struct Shape {
    virtual ~Shape() = default;
    virtual double area() const { throw std::logic_error("no area"); }
};
struct Square : Shape {
    double area() const override { return 2.25; }
};

int main() {
    std::cout.imbue(std::locale(""));
    std::vector<std::shared_ptr<Shape>> shapes{std::make_shared<Square>(), std::make_shared<Shape>()};
    try {
        for (auto &shape : shapes) std::cout << shape->area() << '\n';
    } catch (const std::exception &error) {
        std::cout << error.what() << '\n';
    }
}
