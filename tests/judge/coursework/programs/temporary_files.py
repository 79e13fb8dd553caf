import os
import tempfile

with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    os.makedirs("a/b")
    os.chmod("a/b", 0o500)
print(os.path.exists(folder))
with tempfile.TemporaryFile("w+") as file:
    file.write("unnamed")
    file.seek(0)
    print(file.read())
with tempfile.NamedTemporaryFile(dir="/tmp") as file:
    print(os.path.isfile(file.name), os.path.basename(file.name) in os.listdir("/tmp"))
print(os.path.exists(file.name))
