import csv
import fileinput
import pickle
import shelve

with shelve.open("state") as state:
    state["prices"] = pickle.dumps([91, 78])
with shelve.open("state") as state, open("prices.csv", "w", newline="") as file:
    csv.writer(file).writerow(pickle.loads(state["prices"]))
for line in fileinput.input("prices.csv", inplace=True):
    print(line.replace(",", ";"), end="")
with open("prices.csv") as file:
    print(file.read())
