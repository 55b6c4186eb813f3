"""What a label can be worth: the price of leaving it out of the tree, set against the prices of its moves.

`wording` and `position` each give the most that a label is worth, and the lower counts.
"""

SURE = 7.0  # counts whatever its number: 第五条 and a space, at the start of a paragraph
PLAIN = 4.0  # may open a level, or leave a gap
LIKELY = 2.5  # may open a level
DOUBTFUL = 1.5  # counts if it has the very number that is due, and opens a list only with a successor
STRAY = 1.0  # the same, but loses to a doubtful rival
UNLIKELY = -1.0  # counts only if other numbers need it
NOTHING = -100.0
