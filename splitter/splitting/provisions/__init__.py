"""Finds the numbered provisions of a statute or contract, and the tree that they form.

1. `labels` finds whatever looks like a label, and `numbers` says what each may mean: (i) is a letter or a numeral.
2. `evidence` says what each is worth by its look alone, and `lists` drops the lines that only list provisions.
3. `search` picks the labels and readings whose numbers make the cheapest tree, at the prices in `moves`.
4. `tree` fits the document's other headings in, and `units` says which nodes start a chunk.
"""
