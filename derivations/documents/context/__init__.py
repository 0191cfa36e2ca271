"""What is in force where: declarations, facts and customs."""
