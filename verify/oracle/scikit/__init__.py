"""scikit-learn's fitted models, read by their attributes: scikit-learn itself is never imported.

models       which kind of model it is, and the single tree
forests      each tree's weights, from its draw of rows
boosting     each stage's targets and leaves, from the stages before it
losses       what those are for each loss
pipelines    the table that the last step was given
training     the caller's table as the program took it
weights      the weights that one tree was grown on
reading      one tree's nodes and settings
members      judging many trees, most of their nodes in bulk
figures      what those nodes report
predicting   `predict` against the model's own trees
"""
