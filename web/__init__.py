"""The server: pages, the JSON API and the SQL behind them."""
