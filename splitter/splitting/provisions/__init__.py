"""Finds the numbered provisions of a statute or contract, and the tree that they form.

1. `labels` finds whatever has a form of the `grammar`, and `numbers` reads it: (i) is a letter or a numeral.
2. `evidence` gives each a title (`captions`) and a `worth`, from its `wording`, its `position` and the file's marks.
3. `lists` and `contents` drop the lines that only list provisions.
4. `search` picks the `moves` that make the cheapest tree, at the prices in `counting` and `nesting`. `faults` warns of
   the numbers that still do not add up.
5. `tree` fits the document's other headings in. `units` says which branches start a chunk, and `names` names them.
"""
