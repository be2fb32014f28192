"""What a file leaves unsaid: its header, missing values, and the roles of its columns."""
