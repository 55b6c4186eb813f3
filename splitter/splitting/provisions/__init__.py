"""Finds the numbered provisions of a statute or contract, and the tree that they form.

No line shows by itself whether it starts a provision: "2 Main Street" looks like "2 Repairs", and (i) is a letter or a
numeral. Only the other numbers can tell. So whatever looks like a label is kept, with a *worth* that says how much it
looks like one. Each place that it could take in the tree has a *price* that says how odd it would be there. A tree
costs the prices of the labels in it plus the worth of those left out, and the cheapest tree wins:

    text                          worth   cheapest place         price   so
    1. Rent                       4       first of a list        1.6     taken
    1.1 The tenant pays to        4       under 1., as it says   0       taken
    2 Main Street, York:          -1      next after 1.          1       left out: its line goes on with a sentence
    (a) the rent; and             4       first of a list        1.85    taken, under 1.1
    (b) the tax.                  4       next after (a)         0       taken
    2. Repairs                    4       next after 1.          0       taken

`methods/legal.py` runs the steps:

1. `labels` finds whatever has a form of the `grammar`, and `numbers` reads each as a style and a number.
2. `evidence` gives each its title (`captions`), its `worth`, and what the reader knows, such as Word's list levels.
3. `listings` drops the lines that only list provisions, as a table of `contents` does.
4. `search` finds the cheapest tree of `provision`s at the `prices`. `faults` warns of numbers that do not add up.
5. `tree` fits the document's other headings in, and `units` says which branches start a chunk.
"""
