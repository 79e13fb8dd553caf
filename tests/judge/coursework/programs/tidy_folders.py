import shutil
from pathlib import Path

for name in ("a.txt", "b.csv", "c.txt"):
    Path(name).touch()
for path in sorted(Path().iterdir()):
    folder = Path("sorted", path.suffix[1:])
    folder.mkdir(parents=True, exist_ok=True)
    shutil.move(path, folder)
shutil.copytree("sorted", "copy")
shutil.copy2("copy/csv/b.csv", "b.bak")
Path("b.bak").replace("copy/txt/a.txt")
Path("copy/txt/a.txt").touch()
shutil.rmtree("sorted")
print(sorted(map(str, Path().rglob("*"))))
