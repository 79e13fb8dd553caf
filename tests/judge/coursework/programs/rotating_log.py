import logging
import os
from logging.handlers import RotatingFileHandler

log = logging.getLogger("shop")
log.addHandler(RotatingFileHandler("shop.log", maxBytes=50, backupCount=2))
for number in range(300):
    log.warning("sale %d", number)
print(sorted(os.listdir()))
