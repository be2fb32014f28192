"""R's rpart: its printout and its export, laid over the table and judged."""
