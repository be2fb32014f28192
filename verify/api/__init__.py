"""The public functions: each joins the layers below into one call."""
