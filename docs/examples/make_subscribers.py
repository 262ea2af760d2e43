"""Prints circuits/examples/subscribers.csv, the invented table of the first walk-through."""

import math
import random

draw = random.Random(1).random


def logistic(x: float) -> float:
    return 1 / (1 + math.exp(-x))


print("Size,Training,Logins,Discount,Cancels")
for _ in range(4000):
    large = draw() < 0.35
    trained = draw() < (0.6 if large else 0.3)
    logins = int(-(3 + 4 * large + 5 * trained) * math.log((1 - draw()) * (1 - draw())))
    use = (logins >= 5) + (logins >= 15)
    # Discounts go mostly to those who seldom log in, and who are the likeliest to cancel.
    discount = draw() < (0.7, 0.25, 0.08)[use]
    cancels = draw() < logistic((0.6, -1.0, -2.8)[use] - 0.8 * discount - 0.3 * large)
    yes_no = ("no", "yes")
    # A few counts of logins were lost.
    shown = "" if draw() < 0.03 else logins
    size = "large" if large else "small"
    print(size, yes_no[trained], shown, yes_no[discount], yes_no[cancels], sep=",")
