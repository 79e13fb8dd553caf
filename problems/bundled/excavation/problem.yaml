problem_format_version: 2025-09
name: Excavation
uuid: 46366804-f414-46e1-a377-01edf7cac59f
source: [CERC 2020, Baekjoon 23095]
keywords: [graphs, construction]
limits:
  time_limit: 2
  memory: 1024
  output: 8
