from concurrent.futures import ThreadPoolExecutor
from multiprocessing.pool import ThreadPool

with ThreadPoolExecutor(3) as executor:
    print(list(executor.map(abs, range(-3, 0))))
with ThreadPool(2) as pool:
    print(pool.map(len, ["a", "bb"]))
