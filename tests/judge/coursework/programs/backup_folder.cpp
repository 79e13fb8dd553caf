// Sicherung für die Abgabe
#include <filesystem>
#include <fstream>
#include <iostream>
#include <set>
namespace fs = std::filesystem;

int main() {
    fs::create_directories(fs::absolute("course/week1"));
    std::ofstream("course/week1/notes.txt") << "loops and lists";
    fs::copy("course", "backup", fs::copy_options::recursive);
    fs::rename("backup/week1/notes.txt", "backup/notes.old");
    fs::resize_file("backup/notes.old", 5);
    fs::permissions("backup/notes.old", fs::perms::owner_read);
    std::cout << fs::remove_all("course") << ' ' << fs::file_size("backup/notes.old") << ' '
              << std::oct << int(fs::status("backup/notes.old").permissions()) << '\n';
    std::set<fs::path> found(fs::recursive_directory_iterator("."), {});
    for (const auto &path : found) std::cout << path << '\n';
}
