# Übung 5
import os

with open("notes.txt", "w") as file:
    file.write(input())
print(os.path.exists("notes.txt"))
os.remove("notes.txt")
print(os.path.exists("notes.txt"), os.listdir())
try:
    os.remove("notes.txt")
except FileNotFoundError as error:
    print(error)
