"""The leaderboard, profiles and a problem's statistics."""
