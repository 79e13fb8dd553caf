problem_format_version: 2025-09
name: Save or Destroy
uuid: 3ffc43f7-52b3-4580-93b5-7afb0a05b770
source: [THUPC 2022 Finals, Luogu P8416]
keywords: [permutations, construction]
limits:
  time_limit: 2
  memory: 512
  output: 64
