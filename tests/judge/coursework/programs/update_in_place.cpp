#include <cstdio>
#include <fstream>
#include <iomanip>
#include <iostream>
using namespace std;

int main() {
    string name;
    int price;
    getline(cin, name);
    ofstream created("prices.txt");
    while (cin >> name >> price) created << left << setw(10) << name << price << '\n';
    created.close();
    fstream file("prices.txt", ios::in | ios::out);
    file.seekp(10);
    file << 55;
    file.close();
    ofstream("prices.txt", ios::app) << "fig       10\n";
    cout << rename("prices.txt", "new.txt") << ifstream("new.txt").rdbuf();
    cout << remove("new.txt") << ifstream("new.txt").is_open() << endl;
}
