"""The fast path for large tables: many nodes at a time, in NumPy.

Floats with proven bounds only drop what cannot win and settle what is plain. Every other node
goes to `choosing.decide`. Import this package on demand, through `trees.screening`.

    frame    the table and the rules' numbers as arrays
    batch    the rows of many nodes, with float weights and their errors
    runs     each node's rows sorted by each column, and tallied between possible cuts
    sweep    drops most cuts before they are tallied
    offers   the splits that the tallies allow
    scores   bounds on their scores; each column's possibly best splits
    ties     proves splits exactly tied, in integers
    contenders  the splits that may win, and the ties among them that are plain
    outlook  what is plain at each node, and the exact decision where nothing is
    routes   sends rows down tests
    growing  a whole tree
    foreseeing  the winners at the nodes of any given tree
    surveying   whole verdicts on a tree in scikit-learn's arrays
"""
