checker: boardcovering
input_file: SZA.IN
output_file: SZA.OUT
search:
  generator: small.c {size} {seed}
  sizes: 3 5 7 9
generated:
  secret/20-coverable-5: generate.py coverable 5 1
  secret/21-coverable-11: generate.py coverable 11 2
  secret/22-adjacent-13: generate.py adjacent 13 3
  secret/23-border-25: generate.py border 25 4
  secret/24-random-31: generate.py random 31 5
  secret/25-coverable-47: generate.py coverable 47 6
  secret/26-coverable-49: generate.py coverable 49 7
  secret/27-adjacent-49: generate.py adjacent 49 8
  secret/28-border-49: generate.py border 49 9
  secret/29-uncoverable-49: generate.py uncoverable 49 10
