import json
from pathlib import Path

saved = Path(__file__).resolve().parent / "scores.json"
saved.write_text(json.dumps({"best": int(input())}))
print(json.loads(saved.read_text()))
saved.unlink()
