import os
import shutil

os.mkdir("essay")
with open("essay/draft.txt", "w") as file:
    file.write("words")
os.utime("essay/draft.txt", (10**9, 10**9))
for kind in ("zip", "gztar"):
    shutil.unpack_archive(shutil.make_archive("essay", kind, "essay"), kind)
    print(os.listdir(kind))
print(os.path.getmtime("gztar/draft.txt"))
