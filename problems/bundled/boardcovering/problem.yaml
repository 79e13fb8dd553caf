problem_format_version: 2025-09
name: Board Covering
uuid: 759f1277-d4bc-4078-9d96-a178101b5953
credits: Wojciech Rytter
source: II Polish Olympiad in Informatics, 1994/95, task SZA
keywords: [matching, construction]
allow_file_writing: true
limits:
  time_limit: 1
  memory: 128
  output: 8
