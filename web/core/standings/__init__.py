"""ICPC and IOI standings as pure functions of attempts and rules. Nothing here knows SQL."""
