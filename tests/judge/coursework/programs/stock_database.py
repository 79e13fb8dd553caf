import os
import sqlite3

rows = [input().split() for _ in range(int(input()))]
for journal in ("delete", "wal"):
    database = sqlite3.connect(f"{journal}.db")
    database.execute(f"pragma journal_mode = {journal}")
    with database:
        database.execute("create table stock (name text, price integer)")
        database.executemany("insert into stock values (?, ?)", rows)
    print(database.execute("select name, max(price) from stock").fetchone())
    database.close()
print(sorted(os.listdir()))
