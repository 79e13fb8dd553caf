checker: excavation
search:
  generator: small.c {size} {seed}
  sizes: 1-8
generated:
  secret/20-connected-knight-12: generate.py connected 12 1 --piece N
  secret/21-gaps-queen-15: generate.py gaps 15 2 --piece Q
  secret/22-random-bishop-20: generate.py random 20 3 --piece B
  secret/23-single-rook-100: generate.py single 100 4 --piece R
  secret/24-connected-rook-100: generate.py connected 100 24 --piece R
  secret/25-stranded-rook-100: generate.py stranded 100 25 --piece R
  secret/26-full-rook-100: generate.py full 100 --piece R
  secret/27-connected-queen-100: generate.py connected 100 27 --piece Q
  secret/28-stranded-queen-100: generate.py stranded 100 28 --piece Q
  secret/29-full-queen-100: generate.py full 100 --piece Q
  secret/30-connected-bishop-100: generate.py connected 100 30 --piece B
  secret/31-stranded-bishop-100: generate.py stranded 100 31 --piece B
  secret/32-full-bishop-100: generate.py full 100 --piece B
  secret/33-connected-knight-100: generate.py connected 100 33 --piece N
  secret/34-stranded-knight-100: generate.py stranded 100 34 --piece N
  secret/35-full-knight-100: generate.py full 100 --piece N
  secret/36-connected-king-100: generate.py connected 100 36 --piece K
  secret/37-stranded-king-100: generate.py stranded 100 37 --piece K
  secret/38-full-king-100: generate.py full 100 --piece K
  secret/39-gaps-rook-100: generate.py gaps 100 5 --piece R
  secret/40-gaps-bishop-99: generate.py gaps 99 6 --piece B
  secret/41-snake-king-100: generate.py snake 100 --piece K
