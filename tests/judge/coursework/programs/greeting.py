import calendar
import decimal
import getpass
import os
import time

os.system("cls")
print("Grüße, 20 °C, 5 €".upper(), bool(getpass.getuser()))
print(calendar.month_name[2], time.strftime("%A", time.gmtime(0)), decimal.Decimal(1) / 7)
