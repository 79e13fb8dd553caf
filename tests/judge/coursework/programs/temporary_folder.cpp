#include <filesystem>
#include <fstream>
#include <iostream>
#include <random>
namespace fs = std::filesystem;

int main() {
    fs::path folder = fs::temp_directory_path() / std::to_string(std::random_device()());
    fs::create_directory(folder);
    std::ofstream(folder / "input.txt") << std::cin.rdbuf();
    std::cout << fs::is_empty(".") << '\n';
    fs::copy_file(folder / "input.txt", "input.txt");
    fs::remove_all(folder);
    std::cout << fs::exists(folder) << '\n' << std::ifstream("input.txt").rdbuf();
}
