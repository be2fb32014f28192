"""XGBoost's models, judged tree by tree on gradients from their own earlier trees."""
