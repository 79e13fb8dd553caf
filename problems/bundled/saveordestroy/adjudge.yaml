checker: saveordestroy
time_factors: {python3: 6, pypy3: 4, java: 2, javascript: 3}
search:
  generator: small.c {size} {seed}
  sizes: 1-7
generated:
  secret/10-identity-5: generate.py identity 5
  secret/11-random-7: generate.py random 7 1
  secret/12-shift-10: generate.py shift 10
  secret/13-row-greedy-20: generate.py row-greedy 20 2
  secret/14-column-greedy-21: generate.py column-greedy 21 3
  secret/15-lift-greedy-30: generate.py lift-greedy 30 4
  secret/16-backward-greedy-31: generate.py backward-greedy 31 5
  secret/17-reversed-99: generate.py reversed 99
  secret/18-transposed-100: generate.py transposed 100
  secret/19-identity-200: generate.py identity 200
  secret/20-shift-1000: generate.py shift 1000
  secret/21-random-1000: generate.py random 1000 6
  secret/22-row-greedy-1000: generate.py row-greedy 1000 7
  secret/23-column-greedy-1000: generate.py column-greedy 1000 8
